"""Fit the scorer of taught fields: teach a value on one page of a site, and look for it on another."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import TypeAlias

from caes_spiders.fields.asked.from_examples import learn_field
from caes_spiders.fields.asked.taught.places import find_places, is_same
from caes_spiders.fields.asked.taught.reading import MODEL, SCORED_AS, Found, proposals
from caes_spiders.fields.asked.taught.spans import Spans, key_of
from caes_spiders.fields.attributes.name_values import is_pair, tidied
from caes_spiders.fields.attributes.pair_groups import pair_groups
from caes_spiders.page import Page
from caes_spiders.page.declared import text_at
from caes_spiders.schema.errors import CaesError
from caes_spiders.schema.taught import TaughtField
from caes_spiders.training import redesigns
from caes_spiders.training.candidates import Choice, fit_weights, save_scorer
from caes_spiders.training.corpus import Corpus, Example

Values: TypeAlias = dict[str, list[str]]
"""By field, the accepted values. With none, the page is known not to have it."""

SETS = {
    "shops": ("name", "price", "regular_price", "brand", "sku"),
    "products": ("price", "brand", "sku"),
    "news": ("title", "authors"),
}
PAGES_OF_A_SITE, PAIRS_OF_A_PAGE = 2, 3
PENALTY = 20.0
PRIOR = {
    "any": -6, "declared": 2.5, "keys": 3, "same keys": 3, "same label": 7, "same words before": 2,
    "other label among twins": -8, "other label alone": -4, "other words before among twins": -1.5,
    "new label": -2, "label of a neighbour": -2, "label elsewhere": -2, "tags": 1, "positions": 1,
    "moved": -0.5, "same tag": 1, "same path": 1.5, "line differs": -0.5, "same turn": 1, "other turn": -1,
    "later twin": -1.5, "other side of headline": -1, "names": 1.5, "names above": 1.5, "own names": 3,
    "own parent": 1, "names elsewhere": -3, "names of a neighbour": -4, "named otherwise": -0.5,
    "texts before": 1, "texts after": 1, "looks before": 1, "looks after": 1, "tags before": 0.5,
    "tags after": 0.5, "same text after": 1, "text of a neighbour": -4, "slid forward": -2, "slid back": -2,
    "one text fewer": -1.5, "length differs": -1, "digits differ": -3, "same shape": 1, "lead missing": -3,
    "trail missing": -0.5, "struck differs": -5, "hidden differs": -1, "link differs": -0.5,
    "heading differs": -2, "furniture differs": -3, "shown in another template": -2, "places": -0.5,
    "example named": 1, "brings a label": -3, "in title too": 1, "not in title": -1,
    "declared length differs": -1, "declared digits differ": -3, "class of a neighbour": -3,
    "example cut": -1, "example in a crowd": -1,
}  # fmt: skip


def train(corpus: Corpus, folder: Path) -> None:
    choices = [
        choice for name in SETS for pair in page_pairs(corpus.examples(name)) for choice in choices_of(*pair)
    ]
    save_scorer(MODEL, {SCORED_AS: fit_weights(choices, PRIOR, PENALTY)}, folder)


def page_pairs(examples: list[Example]) -> Iterator[tuple[Example, Example]]:
    """Yield two pages of each site, each way round."""
    sites = defaultdict(list)
    for example in sorted(examples, key=lambda one: not one.labels.get("labelled", True)):
        sites[example.labels["site"]].append(example)
    for first, second in (pages[:PAGES_OF_A_SITE] for pages in sites.values() if len(pages) > 1):
        yield from ((first, second), (second, first))


@cache
def choices_of(first: Example, second: Example) -> list[Choice]:
    """Return the choices on the second page as it is, and as it might be redesigned."""
    taught, read = Spans(first.page()), Spans(second.page())
    given, wanted = labelled_values(first, taught.page), labelled_values(second, read.page)
    shown = stated_pairs(read.page)
    for name, values in list(stated_pairs(taught.page).items())[::-PAIRS_OF_A_PAGE][:PAIRS_OF_A_PAGE]:
        if name in shown or key_of(name) not in "".join(read.keys):
            given[name], wanted[name] = values, shown.get(name, [])
    fields = [field for name in given if name in wanted for field in taught_fields(taught, name, given[name])]
    # A value that the second page has only in its markup cannot be read where the first one showed it.
    fields = [one for one in fields if not wanted[one.name] or is_like(one, read, wanted[one.name])]
    choices = [choice_on(read, field, wanted[field.name], first.group) for field in fields]
    rights = {field: right_nodes(field, read, wanted[field.name]) for field in fields}
    for page, changed in redesigned(read.page, {field: nodes for field, nodes in rights.items() if nodes}):
        spans = Spans(page)
        choices += [choice_on(spans, field, wanted[field.name], first.group) for field in changed]
    return choices


def redesigned(
    page: Page, rights: Mapping[TaughtField, list[int]]
) -> Iterator[tuple[Page, list[TaughtField]]]:
    """Yield the page after each kind of change, with the fields whose values that touches."""

    def nodes_of(fields: list[TaughtField]) -> list[int]:
        return sorted({node for field in fields for node in rights[field]})

    def rows_of(fields: list[TaughtField]) -> list[int]:
        return sorted({redesigns.row_of(page, node) for node in nodes_of(fields)})

    if fields := list(rights):
        parents = [page.outline.parents[node] for node in nodes_of(fields[::2])]
        yield redesigns.renamed(page, nodes_of(fields) + parents), fields
        yield redesigns.with_rows_before(page, rows_of(fields)), fields
        yield redesigns.without(page, rows_of(fields[::2])), fields[::2]
    if fields[1::2]:
        yield redesigns.without(page, nodes_of(fields[1::2]), only_emptied=True), fields[1::2]


def labelled_values(example: Example, page: Page) -> Values:
    """Return a page's labels or, where it has none, what its markup says."""
    labels = {name: example.labels.get(name) for name in SETS[example.set_name]}
    if not example.labels.get("labelled", True):
        products = page.declared.of_type("Product")[:1]
        labels = {name: text_at(product, name) for product in products for name in ("name", "brand", "sku")}
    values = {name: [label] if isinstance(label, str) else label for name, label in labels.items()}
    return {name: list(map(str, label)) for name, label in values.items() if label is not None}


def stated_pairs(page: Page) -> Values:
    pairs: Values = defaultdict(list)
    for pair in (tidied(pair) for group in pair_groups(page) if len(group) > 2 for pair in group):
        if is_pair(page, pair) and len(pair.value) < 80:
            pairs[pair.name].append(pair.value)
    return dict(pairs)


def taught_fields(spans: Spans, name: str, values: list[str]) -> list[TaughtField]:
    """Return what the first value that the page has teaches, if there is one."""
    for value in values:
        with suppress(CaesError):
            return [learn_field(spans, name, value)]
    return []


def is_like(field: TaughtField, spans: Spans, values: list[str]) -> bool:
    is_shown = not field.places[0].keys and not field.places[0].attribute
    places = (
        place
        for value in values
        for place in find_places(spans, field.name, value, is_price=field.places[0].cut.amount)
    )
    return not is_shown or any(not place.keys and not place.attribute for place in places)


def is_right(found: Found, values: list[str]) -> bool:
    return any(is_same(found.candidate.value, value) for value in values)


def right_nodes(field: TaughtField, spans: Spans, values: list[str]) -> list[int]:
    right = [one.span for one in proposals([field], spans) if is_right(one, values)]
    return [
        span.node for span in right if span and span.stop > span.start and spans.outline.depths[span.node] > 2
    ]


def choice_on(spans: Spans, field: TaughtField, values: list[str], site: str) -> Choice:
    found = proposals([field], spans)
    return Choice.among([one.candidate for one in found], (is_right(one, values) for one in found), site)
