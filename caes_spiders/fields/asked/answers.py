"""A page's answer to a schema. A site's taught examples of a field decide; with none, its name does."""

import re
from dataclasses import replace
from functools import cached_property
from itertools import islice
from typing import Any

from caes_spiders.classify.view import View
from caes_spiders.fields.asked.built_in import PRICES
from caes_spiders.fields.asked.named import Sources
from caes_spiders.fields.asked.named.extent import PageText, Scope
from caes_spiders.fields.asked.named.extracted import named_lists, named_results
from caes_spiders.fields.asked.named.field_terms import NUMBERS, Terms, as_dictionary, terms_for
from caes_spiders.fields.asked.named.field_words import joined
from caes_spiders.fields.asked.named.stated import Statements
from caes_spiders.fields.asked.named.values import options_in, read_value
from caes_spiders.fields.asked.object_lists import row_sets
from caes_spiders.fields.asked.taught.reading import MODEL, SCORED_AS, examples_for, proposals, read_field
from caes_spiders.fields.asked.taught.spans import Spans
from caes_spiders.fields.attributes import find_attributes
from caes_spiders.fields.candidates import load_scorer
from caes_spiders.page.declared import Thing
from caes_spiders.schema.result import Result
from caes_spiders.schema.taught import TaughtField
from caes_spiders.schema.user_schema import Wanted

# A comma within brackets or within a number parts nothing.
SEPARATOR = re.compile(r"\s*(?:[;|·•、]|,(?!\d)| / )\s*(?![^()]*\))")
MAX_SERIES, MAX_SERIES_PART, SAMPLED_ROWS = 2000, 60, 6
OF_PRODUCT = ("name", "availability", "brand", "sku", "rating", "review_count")
# A list that nothing names as the wanted one must give this share of its objects' properties.
LEAST_FILLED = 0.5
# A taught list is this likely at least, and its items meet within so many levels.
LEAST_TAUGHT, TAUGHT_LEVELS = 0.1, 3


class Answers:
    """With a `subject`, nothing else that the page declares is read."""

    def __init__(
        self, view: View, result: Result, subject: Thing | None = None, *, for_thing: bool = False
    ) -> None:
        self.view, self.result, self.subject, self.for_thing = view, result, subject, for_thing
        self.text, self.dictionary = PageText(view), as_dictionary(view.profile.terms)
        self.examples = examples_for(view)

    @cached_property
    def page_sources(self) -> Sources:
        result = self.result
        if "attributes" not in result.extractors and self.subject is None:
            result = replace(result, attributes=find_attributes(self.view))
        statements = (
            Statements(self.view, [self.subject], alone=True) if self.subject else Statements(self.view)
        )
        return Sources(statements, Scope(self.text), list(named_results(result)), named_lists(result))

    @cached_property
    def spans(self) -> Spans:
        return Spans(self.view.page)

    def properties(self, wanted: Wanted, sources: Sources | None = None, parent: str = "") -> dict[str, Any]:
        """Return an object's values, from the page or from the `sources` of one item of a list."""
        return {
            one.name: self.value(one, sources, parent or self.sibling_of(one, wanted))
            for one in wanted.properties
        }

    def sibling_of(self, wanted: Wanted, holder: Wanted) -> str:
        """A bare `currency` is that of the object's sum of money, where that is no price."""
        if terms_for(wanted).concept.key != "currency":
            return ""
        concepts = (terms_for(one).concept for one in holder.properties)
        return next((concept.key for concept in concepts if concept.reads == "money"), "")

    def value(self, wanted: Wanted, sources: Sources | None = None, parent: str = "") -> Any:
        if wanted.properties:
            values = self.properties(wanted, sources, wanted.name)
            return values if any(value is not None for value in values.values()) else None
        terms = terms_for(wanted, self.dictionary, parent)
        taught = [] if sources else self.examples_of(f"{parent} {wanted.name}")
        if wanted.item:
            items = (
                self.objects(wanted, terms, sources)
                if wanted.item.properties
                else self.members(wanted.item, terms, sources, taught)
            )
            return items[: int(dict(wanted.limits).get("maxItems", len(items)))] or None
        if taught:
            found = read_field(taught, self.spans, load_scorer(MODEL, self.view.profile.models))
            return read_value(found.candidate.value, wanted, terms, self.view) if found else None
        if not sources and not terms.owner and (field := self.product_field(wanted, terms)):
            stated = dict(self.result.product or {})[field]
            return read_value("" if stated is None else str(stated), wanted, terms, self.view, is_stated=True)
        return self.single(wanted, terms, sources or self.page_sources)

    def product_field(self, wanted: Wanted, terms: Terms) -> str | None:
        """Return the field of `product` that answers. Its extractor has weighed more than a name can."""
        product, field = dict(self.result.product or {}), terms.concept.key.replace(" ", "_")
        if not product or self.for_thing or terms.part or terms.unit or wanted.options:
            return None
        # A book's title is its product's name without the author and the edition.
        field = "name" if field == "title" and wanted.name.lower().endswith("name") else field
        if field in PRICES:
            return field if product["price"] and wanted.type in NUMBERS else None
        return field if field in OF_PRODUCT and product[field] is not None else None

    def examples_of(self, name: str) -> list[TaughtField]:
        return [example for example in self.examples if joined(example.name) == joined(name)]

    def single(self, wanted: Wanted, terms: Terms, sources: Sources) -> Any:
        """Return one value. A text may also be a whole list or section, and a number a sum of others."""
        if terms.part == "currency" and terms.concept.key == "price":
            # Markup, and the product's extractor, give a price's currency apart from its amount.
            stated = sources.best_value(wanted, terms_for(Wanted("currency")))
            return stated or sources.best_value(wanted, terms)
        if terms.unit and terms.concept.reads == "money":
            currency = self.single(Wanted("currency"), replace(terms, part="currency", unit=None), sources)
            if currency != terms.unit.upper():
                return None
        concept, is_text = terms.concept, wanted.type == "string" and not wanted.options
        is_list = is_text and (concept.list or (not concept.key and wanted.name.endswith("s")))
        value = (self.section(wanted, terms, sources) if is_list else None) or sources.best_value(
            wanted, terms
        )
        if value is None and is_text and not is_list and (concept.long or not concept.key):
            value = self.section(wanted, terms, sources)
        if value is None and wanted.type in NUMBERS[:2] and concept.sum:
            parts = (Wanted(f"{key} {terms.unit or ''}", wanted.type) for key in concept.sum)
            found = [sources.best_value(part, terms_for(part)) for part in parts]
            value = (
                None
                if None in found
                else read_value(str(sum(found)), wanted, Terms({}), self.view, is_stated=True)
            )
        return value

    def section(self, wanted: Wanted, terms: Terms, sources: Sources) -> Any:
        lines = [item.text for item in sources.best_list(terms)]
        separator = "\n" if any(line.endswith(".") for line in lines) else "; "
        return read_value(separator.join(lines), wanted, terms, self.view)

    def members(
        self, item: Wanted, terms: Terms, sources: Sources | None, taught: list[TaughtField]
    ) -> list[Any]:
        """Return a list of single values: the lines of a list, or the parts of one line."""
        sources = sources or self.page_sources
        if taught:
            texts = self.taught_list(taught)
        elif {"phone", "email"} & set(terms.concept.shapes):
            return sources.sure_values(item, terms)
        else:
            texts = [one.text for one in sources.best_list(terms)] or sources.bullets(terms)
            texts = texts or [sources.best_value(Wanted(item.name, options=()), terms) or ""]
        if (
            len(texts) == 1
            and len(texts[0]) <= MAX_SERIES
            and terms.concept.key not in ("opening hours", "steps")
        ):
            parts = SEPARATOR.split(texts[0])
            texts = parts if max(map(len, parts)) <= MAX_SERIES_PART else texts
        if item.options:
            return list(dict.fromkeys(option for text in texts for option in options_in(text, item.options)))
        values = (read_value(text, item, terms, self.view) for text in texts)
        return [value for value in values if value is not None]

    def taught_list(self, examples: list[TaughtField]) -> list[str]:
        """Return the list of which an example showed one item. Any of its items may be the likeliest."""
        page, found = self.view.page, proposals(examples, self.spans)
        ranking = load_scorer(MODEL, self.view.profile.models).rank(
            SCORED_AS, [one.candidate for one in found]
        )
        if sum(ranked.chance for ranked in ranking) < LEAST_TAUGHT:
            return []
        best = next(one for one in found if one.candidate is ranking[0].candidate)
        node = best.span.node if best.span and not best.place.cut.lead else 0
        for holder in islice(page.ancestors(node), TAUGHT_LEVELS):
            nodes = range(holder, page.outline.ends[holder])
            if len(alike := [one for one in nodes if page.tag_paths[one] == page.tag_paths[node]]) > 1:
                return [page.text_of(one) for one in alike]
        return [best.candidate.value]

    def objects(self, wanted: Wanted, terms: Terms, sources: Sources | None) -> list[dict[str, Any]]:
        """Return the objects of the list or the table that fills most of their properties."""
        item, best, most = wanted.item or wanted, [], 0.0
        for rows, is_named in row_sets(
            wanted, terms, sources or self.page_sources, None if sources else self.result
        ):
            sample = [self.properties(item, row) for row in rows[:SAMPLED_ROWS]]
            filled = sum(value is not None for one in sample for value in one.values()) / (
                len(sample) * len(item.properties)
            )
            merit = filled + is_named / 2 + min(len(rows), 50) / 500
            if filled > (0 if is_named else LEAST_FILLED - 0.01) and merit > most:
                best, most = rows, merit
        objects = (self.properties(item, row) for row in best)
        return [one for one in objects if any(value is not None for value in one.values())]
