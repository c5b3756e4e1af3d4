"""A field by its name and description alone, on any site.

`terms` works out what the page may call it. Labels, named elements, markup, the other extractors and the
shapes of values each propose candidates, `values` reads them as the wanted type, and one scorer chooses.
"""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

from caes_spiders.fields.asked.keyed_values import DATA, MARKUP, META
from caes_spiders.fields.asked.named import lists
from caes_spiders.fields.asked.named.bare_titles import title_parts
from caes_spiders.fields.asked.named.elements import element_values
from caes_spiders.fields.asked.named.extent import Scope
from caes_spiders.fields.asked.named.extracted import Named, extracted_values
from caes_spiders.fields.asked.named.field_terms import NAME, NUMBERS, Terms
from caes_spiders.fields.asked.named.field_words import list_pattern, shape_pattern
from caes_spiders.fields.asked.named.label_values import BARE, FIELD, labelled_values
from caes_spiders.fields.asked.named.stated import Statements
from caes_spiders.fields.asked.named.unlabelled import shaped_values
from caes_spiders.fields.asked.named.values import read_value
from caes_spiders.fields.candidates import Candidate, Features, flags, load_scorer
from caes_spiders.schema.user_schema import Wanted

MODEL = "named"
DECLARED = (MARKUP, DATA, META)
STATED = (*DECLARED, "product", "record")
RIVALRY = re.compile("one of (?:two|many)|not the first")
PLACE = ("content", "below headline", "above headline")
LONG_NUMBER, LONG_TEXT = 40, 100
HAS_DIGIT = re.compile(r"\d")


@dataclass(frozen=True)
class Sources:
    """Where the fields of one subject are looked for: a page's own, or those of one item of a list."""

    statements: Statements
    scope: Scope | None = None
    named: Sequence[Named] = ()
    """What the other extractors have found."""
    named_lists: Mapping[str, list[str]] | None = None

    def best_value(self, wanted: Wanted, terms: Terms) -> Any:
        found = self.value_candidates(wanted, terms)
        # The extractor of records has weighed a card's title, link, picture and price.
        if own := [value for one, value in found.items() if one.source == "record" and terms.concept.broad]:
            return own[0]
        chosen = load_scorer(MODEL, self.statements.view.profile.models).choose(FIELD, list(found))
        return found[chosen] if chosen else None

    def sure_values(self, wanted: Wanted, terms: Terms) -> list[Any]:
        """Return each value that would be chosen if it had no rivals, as a page has several phone numbers."""
        found = self.value_candidates(wanted, terms)
        for one in found:
            one.features = {name: share for name, share in one.features.items() if not RIVALRY.search(name)}
        scores = load_scorer(MODEL, self.statements.view.profile.models).scores(FIELD, list(found))
        sure = (
            value
            for (one, value), score in zip(found.items(), scores, strict=True)
            if score > 0 and "after another label" not in one.features
        )
        return list(dict.fromkeys(sure))

    def best_list(self, terms: Terms) -> list[lists.Item]:
        found = self.list_candidates(terms)
        chosen = load_scorer(MODEL, self.statements.view.profile.models).choose(lists.FIELD, list(found))
        return found[chosen] if chosen else []

    def bullets(self, terms: Terms) -> list[str]:
        """Return a record's features, which need no heading: the items of the list inside it."""
        if not (self.scope and self.scope.is_record and terms.concept.key == "features"):
            return []
        page, nodes = self.scope.page, self.scope.nodes
        return [page.text_of(node) for node in page.within("li", nodes.start + 1, nodes.stop)]

    def list_candidates(self, terms: Terms) -> lists.Lists:
        stated = [(entry.source, entry.features, lines) for entry, lines in self.statements.lists(terms)]
        stated += [
            ("result", {}, lines) for name, lines in (self.named_lists or {}).items() if terms.kind_of(name)
        ]
        return lists.list_candidates(self.scope, terms, stated)

    def value_candidates(self, wanted: Wanted, terms: Terms) -> dict[Candidate, Any]:
        """Return the candidates whose words are a value of the wanted type, each with that value."""
        found, view = {}, self.statements.view
        of_others = set()
        for one in self.texts(wanted, terms):
            # Under a label with the whole name, such as "Sales unit", the value is whole too.
            own = replace(terms, part=None) if NAME in one.features and terms.part == "unit" else terms
            value = read_value(one.value, wanted, own, view, is_stated=one.source in STATED)
            # A script's bare "weight: 1500" may be in any unit.
            is_unclear = terms.unit and one.source in DECLARED and f"{NAME} as key" not in one.features
            if value is not None and not (is_unclear and terms.concept.styled and BARE.fullmatch(one.value)):
                features = one.features | self.text_features(one, wanted, terms)
                found[replace(one, value=str(value), features=features)] = value
                if terms.concept.unless and counts_others(one.value, terms):
                    of_others.add(str(value))
        return {one: value for one, value in found.items() if one.value not in of_others}

    def texts(self, wanted: Wanted, terms: Terms) -> Iterator[Candidate]:
        yield from self.statements.values(terms)
        shown: list[Candidate] = []
        # What a page shows without naming an owner is its subject's: its price is not its author's.
        if self.scope and not (terms.owner and terms.concept.broad):
            shown += labelled_values(self.scope, terms, counts=is_count(wanted, terms))
            shown += element_values(self.scope, terms) if terms.concept.form != "link" else ()
            shown += title_parts(self.scope) if terms.concept.key == "title" else ()
            # The product's own extractor has judged the page's prices, and may have found none.
            if terms.concept.key != "price" or not any(source == "product" for source, _, _ in self.named):
                shown += shaped_values(self.scope, wanted, terms)
        yield from shown
        # A pattern for weights in running text takes a "shipping weight" too.
        narrowed = {one.value for one in shown if "narrowed" in one.features}
        yield from (
            one
            for one in extracted_values(self.named, terms)
            if one.source != "text" or one.value not in narrowed
        )

    def is_shown(self, text: str) -> bool:
        return not self.scope or self.scope.is_record or text.lower() in self.scope.text.lower

    def text_features(self, candidate: Candidate, wanted: Wanted, terms: Terms) -> Features:
        """Describe how well a candidate's words suit the field, and what its place means for its source."""
        text, source, concept = candidate.value, candidate.source, terms.concept
        is_numeric = wanted.type in NUMBERS or concept.reads or concept.counted is not None
        has_shape = not concept.form or source in STATED or shape_pattern(concept.form).search(text)
        is_title = concept.key == "title"
        is_on_sale = any(name == "availability" for _, name, _ in self.named)
        placed = {
            f"{source} {name}": candidate.features[name] for name in PLACE if name in candidate.features
        }
        return placed | flags({
            "no digit": is_numeric and not terms.part and source != "count" and not HAS_DIGIT.search(text),
            "no letter": concept.entity and not any(map(str.isalpha, text)),
            "not its form": not has_shape,
            "wordy number": is_numeric and len(text) > LONG_NUMBER,
            "wordy": not is_numeric and not concept.long and not concept.broad and len(text) > LONG_TEXT,
            "short text": concept.long and len(text) < LONG_NUMBER,
            f"long {source}": concept.long,
            f"usual {source}": concept.broad or concept.key in ("author", "tags"),
            f"{source} as title": is_title,
            "title not shown": is_title and not self.is_shown(text),
            "shape on sale": source == "shape" and is_on_sale and not concept.broad,
        })  # fmt: skip


def counts_others(text: str, terms: Terms) -> bool:
    """Tell "24 cookies" from "12 servings (2 cookies each)"."""
    other, own = (
        list_pattern(terms.concept.unless or "").search(text.lower()),
        terms.pattern.search(text.lower()),
    )
    return (
        other is not None and "(" not in text[: other.start()] and not (own and own.start() < other.start())
    )


def is_count(wanted: Wanted, terms: Terms) -> bool:
    concept = terms.concept
    if wanted.type in NUMBERS:
        return concept.reads is None
    return concept.counted is not None or (not concept.key and wanted.name.endswith("s"))
