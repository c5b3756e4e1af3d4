"""A field by its name alone, on any site: from labels, attributes, names of elements and embedded data."""

import re
from collections.abc import Iterator
from functools import cache

from caes_spiders.analysis.candidates import Candidate, Scorer, flags
from caes_spiders.analysis.view import View
from caes_spiders.data import phrases
from caes_spiders.extractors.asked.declared import DATA, MARKUP, marked_values, script_values
from caes_spiders.extractors.asked.named.labels import labelled_values
from caes_spiders.extractors.asked.named.shipping import declared_delivery_time
from caes_spiders.extractors.asked.named.terms import (
    HINT,
    NAME,
    SYNONYM,
    Terms,
    joined,
    spaced,
    terms_for,
    time_span,
)
from caes_spiders.page import FURNITURE, Inside
from caes_spiders.schema.result import Result

FIELD = "named"
# No pages are labelled for every name that one may ask for, so these weights are stated, not fitted.
# A value is taken where its weights add up to more than zero.
WEIGHTS = {
    NAME: 2, SYNONYM: 1, HINT: 0,
    "result": 4, "pattern": 6, "attribute": 2, "text": 0,
    "template": 0.5, "label": 0, "element": 0, "meta": -0.5,
    MARKUP: 0, DATA: -0.5,
    "colon": 2.5, "beside": 1, "own element": 1, "linked time": 1.5, "linked": -1, "with colon": 0.5,
    "content": 1, "late": -0.75, "narrowed": -7, "in a sentence": -2.5, "in furniture": -3, "in link": -2,
    "hidden": -1, "one of several": -5, "about something else": -4, "wrapped": -0.5, "time": 1,
}  # fmt: skip
SCORER = Scorer({FIELD: WEIGHTS})
MAX_NAMED_LENGTH = 120
# Markup of these types describes what the page is about.
SUBJECTS = re.compile(
    r"Product|Offer|Book|Article|Posting|Recipe|Event|Movie|Vehicle|Car$|Course|Application|Shipping"
)
NO_VALUE = re.compile(r"https?:|[/#{<]|.*(?:\{\{|\$\{|%s|\{\w*\})|null$|undefined$")
TRANSLATIONS = re.compile(
    r"i18n|translat|messages|labels|strings|locale|theme|style|css|config", re.IGNORECASE
)


def find_named(view: View, result: Result, name: str) -> str | None:
    terms = terms_for(name, view.profile.terms)
    sources = (extracted_values, element_values, declared_values)
    labelled = list(labelled_values(view, terms, FIELD))
    # A pattern for weights in running text takes a "shipping weight" too.
    narrowed = {one.value for one in labelled if "narrowed" in one.features}
    others = (one for source in sources for one in source(view, result, terms))
    return SCORER.value(
        FIELD, [*labelled, *(one for one in others if one.source != "text" or one.value not in narrowed)]
    )


def extracted_values(view: View, result: Result, terms: Terms) -> Iterator[Candidate]:
    """Yield what the extractors have found under one of the terms."""
    built_in = {"author": result.author, "title": result.title, **(result.product or {})}
    named = [
        ("result", name, value) for name, value in built_in.items() if isinstance(value, str | int | float)
    ]
    named = [
        ("template" if name in ("author", "title") else source, name, value) for source, name, value in named
    ]
    for attribute in result.attributes:
        source = attribute["source"] if attribute["source"] in ("pattern", "text") else "attribute"
        named.append((source, attribute["name"], attribute["value"]))
    named += [("template", name, value) for name, value in result.fields.items()]
    seen = set()
    for source, name, value in named:
        kind = terms.kind_of(name)
        if kind and (source, kind) not in seen and (kind != HINT or time_span().search(str(value))):
            seen.add((source, kind))
            yield Candidate(FIELD, without_label(str(value), terms), source, {kind: 1.0})


def without_label(text: str, terms: Terms) -> str:
    label, colon, value = text.partition(":")
    return value.strip() if colon and terms.kind_of(label) and value.strip() else text


def element_values(view: View, result: Result, terms: Terms) -> Iterator[Candidate]:
    """Yield the texts of the elements whose class or id is one of the terms."""
    page, outline = view.page, view.page.outline
    names = [(node, classes) for node, classes in enumerate(outline.classes) if classes]
    names += [(node, page.attribute(node, "id")) for node in sorted(outline.named)]
    kinds = {classes: kind_of_names(classes, terms) for classes in {classes for _, classes in names}}
    found: dict[str, Candidate] = {}
    for node, classes in names:
        kind = kinds[classes]
        if not kind or outline.flags[node] & (FURNITURE | Inside.HIDDEN) or len(page.blocks_of(node)) != 1:
            continue
        text = page.text_of(node)
        span = time_span().search(text)
        # An element that holds the label too is read with the other labels.
        is_value = (
            not terms.pattern.search(text.lower()) and not text.endswith(":") and (span or kind != HINT)
        )
        if is_value and len(text) <= MAX_NAMED_LENGTH and outline.tags[node] not in ("th", "dt"):
            found.setdefault(text, Candidate(FIELD, text, "element", flags({kind: True, "time": span}), node))
    for candidate in found.values():
        candidate.features |= flags({"one of several": len(found) > 1})
    yield from found.values()


def kind_of_names(names: str, terms: Terms) -> str | None:
    return next(filter(None, (terms.kinds_by_key.get(bare_name(name)) for name in names.split()[:10])), None)


def bare_name(name: str) -> str:
    """Return "deliverytime" for "product__delivery-time" or "deliveryTimeText"."""
    return "".join(word for word in spaced(name[:MAX_NAMED_LENGTH]).split() if word not in wrappers())


@cache
def wrappers() -> frozenset[str]:
    return frozenset(phrases("fields", "wrappers"))


def declared_values(view: View, result: Result, terms: Terms) -> Iterator[Candidate]:
    """Yield the values whose key in the page's markup or its scripts is one of the terms."""
    page = view.page
    if "delivery time" in terms.kinds and (time := declared_delivery_time(page)):
        yield Candidate(FIELD, time, MARKUP, {SYNONYM: 1.0})
    own = [term for term, kind in terms.kinds.items() if kind == NAME]
    # Programmers name their keys in English, and each word that is looked for costs a pass over the scripts.
    english = [term for term, kind in terms.kinds.items() if kind == SYNONYM and term.isascii()][:3]
    words = dict.fromkeys(max(term.split(), key=len) for term in (*own, *english))
    found: dict[tuple[str, str], Candidate] = {}
    for stated in (*marked_values(page), *(one for word in words for one in script_values(page, word))):
        key, above = stated.keys[-1].rpartition(":")[2], " ".join(stated.keys[1:-1])
        kind = terms.kind_of(key) or terms.kinds_by_key.get(bare_name(key))
        if kind in (NAME, SYNONYM) and not NO_VALUE.match(stated.value) and not terms.kind_of(stated.value):
            is_other = not SUBJECTS.search(above) if stated.source == MARKUP else TRANSLATIONS.search(above)
            features = flags(
                {
                    str(kind): True,
                    "about something else": is_other,
                    "wrapped": joined(key) not in terms.kinds_by_key,
                }
            )
            found.setdefault(
                (stated.source, stated.value),
                Candidate(FIELD, stated.value, stated.source, features, path=stated.path),
            )
    for source in dict.fromkeys(source for source, _ in found):
        candidates = [
            one
            for one in found.values()
            if one.source == source and "about something else" not in one.features
        ]
        # Markup puts the page's own subject first. In scripts, there is no telling whose value is whose.
        for candidate in candidates[:1]:
            candidate.features |= flags({"one of several": source == DATA and len(candidates) > 1})
            yield candidate
