"""Values and lists under a key that is one of the field's terms: in markup, meta tags and scripts."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import islice
from typing import Any, NamedTuple

from caes_spiders.classify.view import View
from caes_spiders.fields.asked.keyed_values import DATA, MARKUP, META, script_values
from caes_spiders.fields.asked.named.elements import WHOLE, fit_of
from caes_spiders.fields.asked.named.field_terms import COUNTED, HINT, KEY, NAME, Terms
from caes_spiders.fields.asked.named.field_words import joined, spaced
from caes_spiders.fields.asked.named.label_values import FIELD
from caes_spiders.fields.asked.named.markup_text import as_lines, as_text
from caes_spiders.fields.candidates import Candidate, Features, flags
from caes_spiders.page.declared import Thing, as_list, text_at, types_of
from caes_spiders.page.declared.own_product import likeness, words_of
from caes_spiders.page.declared.subjects import subjects
from caes_spiders.text.data import load_data

MAX_ROOTS, MAX_DEPTH, MAX_ENTRIES, MAX_SCRIPT_TERMS = 40, 3, 300, 4
LEAST_LIKENESS = 0.6
NO_VALUE = re.compile(r"[#{<@]|/.*\$|.*(?:\{\{|\$\{|%s|\{\w*\})|null$|undefined$|none$|n/a$", re.IGNORECASE)


class Entry(NamedTuple):
    """A key of something that the page declares, with the keys that lead to it."""

    source: str
    keys: tuple[str, ...]
    value: Any
    features: Features


def markup_names(kind: str) -> re.Pattern[str]:
    return re.compile(load_data("concepts")["markup"][kind], re.IGNORECASE)


def is_page_subject(thing: Thing, view: View) -> bool:
    """Tell whether a thing is named as the page is."""
    names = (text_at(thing, key) for key in ("name", "title", "headline"))
    titles = [*view.page.declared.title_words, words_of(view.title or "")]
    return any(likeness(words_of(name), titles) >= LEAST_LIKENESS for name in names if name)


class Statements:
    """What a page declares. Given `things`, no other markup counts; with `alone`, no meta tag or script."""

    def __init__(self, view: View, things: Sequence[Thing] | None = None, *, alone: bool = False) -> None:
        self.view, self.declared, self.things, self.alone = view, view.page.declared, things, alone

    @cached_property
    def entries(self) -> list[Entry]:
        if self.things is not None:
            roots = [(thing, {"of the subject": 1.0}) for thing in self.things]
        else:
            things = subjects(self.declared.items)
            counts = Counter(min(types_of(thing)) for thing in things)
            roots = [(thing, self.root_features(thing, counts)) for thing in things[:MAX_ROOTS]]
        found = [entry for root in roots for entry in islice(self.walk(MARKUP, *root), MAX_ENTRIES)]
        if self.alone:
            return found
        for own in self.declared.own_objects[:2]:
            found += islice(self.walk(DATA, own.branch.members, {"of the subject": 1.0}), MAX_ENTRIES)
        names = ((name.split(":"), values) for name, values in self.declared.all_meta.items())
        return found + [Entry(META, (*name[1:-1], name[-1]), values, {}) for name, values in names]

    def root_features(self, thing: Thing, counts: Counter[str]) -> Features:
        kind = min(types_of(thing))
        is_site = markup_names("site_types").fullmatch(kind)
        is_subject = is_page_subject(thing, self.view) and not markup_names("page_types").fullmatch(kind)
        return flags({
            "of the subject": is_subject,
            "of the site": is_site and not is_subject,
            "of the page": markup_names("page_types").fullmatch(kind),
            "of one of several": counts[kind] > 2 and not is_subject,
        })  # fmt: skip

    def walk(self, source: str, root: Thing, features: Features) -> Iterator[Entry]:
        """Yield a thing's keys, and then those of its parts. Of a list, only the first part is entered."""
        queue: list[tuple[tuple[str, ...], Thing]] = [((), root)]
        for above, thing in queue:
            for key, value in thing.items():
                if not key.startswith("@"):
                    members = [
                        self.declared.resolved(one) or one if isinstance(one, dict) else one
                        for one in as_list(value)
                    ]
                    yield Entry(source, (*above, key), members, features)
                    if members and isinstance(members[0], dict) and len(above) < MAX_DEPTH:
                        queue.append(((*above, key), members[0]))

    def matching(self, terms: Terms) -> Iterator[Entry]:
        """Yield the entries whose key is one of the terms, with what speaks for and against each."""
        for entry in self.entries:
            *above, key = entry.keys
            # The `type` of a meta tag, say, is the page's own and no field of its subject.
            if entry.source == META and not terms.concept.key and " " not in spaced(key):
                continue
            fit = fit_of(key, terms)
            kind = terms.kind_of(key) or (fit[1] if fit and fit[0] == WHOLE else None)
            compound = terms.kind_of(f"{above[-1]} {key}") if above else None
            if (kind := compound or kind) and kind not in (HINT, COUNTED):
                path = path_features(above[:-1] if compound else above, terms, is_compound=bool(compound))
                yield entry._replace(features=entry.features | path | {f"{kind} as key": 1.0})

    def values(self, terms: Terms) -> Iterator[Candidate]:
        texts = ((entry, as_text(entry.value, terms.concept)) for entry in self.matching(terms))
        found = [
            Candidate(FIELD, text, one.source, one.features, path=one.keys) for one, text in texts if text
        ]
        in_scripts = (
            [] if self.alone or terms.concept.broad or terms.concept.styled else self.script_values(terms)
        )
        # A key's own name is no value: that is a translation of its label.
        return (
            one
            for one in found + in_scripts
            if not NO_VALUE.match(one.value) and not terms.kind_of(one.value)
        )

    def script_values(self, terms: Terms) -> list[Candidate]:
        """Return a value from any script. There is no telling whose it is, so it must be the only one."""
        found: dict[str, Candidate] = {}
        for stated in (one for term in script_terms(terms) for one in script_values(self.view.page, term)):
            key, above = stated.keys[-1], " ".join(stated.keys[1:-1])
            # A key of one word, such as "type" or "size", may be anything's.
            is_telling = " " in spaced(key) or markup_names("subject_names").search(above)
            kind = terms.kind_of(key)
            if (
                kind
                and kind not in (HINT, COUNTED)
                and is_telling
                and not markup_names("texts").search(above)
            ):
                found.setdefault(
                    stated.value,
                    Candidate(
                        FIELD,
                        stated.value,
                        DATA,
                        {f"{kind} as key": 1.0, "loose in a script": 1.0},
                        path=stated.path,
                    ),
                )
        return list(found.values()) if len(found) == 1 else []

    def lists(self, terms: Terms) -> Iterator[tuple[Entry, list[str]]]:
        in_scripts = (
            Entry(DATA, (key,), value, {})
            for term in (script_terms(terms) if not self.alone else ())
            for branch in self.declared.data.branches(max(term.split(), key=len)[1:])
            for key, value in branch.members.items()
            if isinstance(value, list) and len(value) > 1 and terms.kind_of(key)
        )
        for entry in (*self.matching(terms), *islice(in_scripts, 3)):
            if lines := as_lines(entry.value):
                yield entry, lines


def path_features(above: Sequence[str], terms: Terms, *, is_compound: bool) -> Features:
    """Describe the keys above one. An offer's price is the product's, but an author's name is not."""
    owners = [key for key in above if terms.owner and terms.owner.kind_of(key)]
    others = [key for key in above if key not in owners and not markup_names("part_keys").fullmatch(key)]
    # An address's `streetAddress` is only a piece of it.
    others += [key for key in above if terms.concept.key == joined(key) == "address"]
    names_a_part = (
        above and not owners and terms.concept.key in ("title", "description", "url", "image", "text")
    )
    return flags({
        "of its owner": owners,
        "of no owner": terms.owner and not owners and not is_compound,
        "of another": others or names_a_part,
        "nested": above,
    })  # fmt: skip


def script_terms(terms: Terms) -> list[str]:
    """Programmers name their keys in English, and each word looked for costs a pass over the scripts."""
    english = [
        term for term, kind in terms.kinds.items() if term.isascii() and kind not in (HINT, COUNTED, KEY)
    ]
    wanted = sorted(english, key=lambda term: (terms.kinds[term] != NAME, term != terms.concept.key))
    return [term for term in wanted if len(term) > 2][:MAX_SCRIPT_TERMS]
