"""What a list of objects may be read from: a list in the markup, a table, a named list, or the records."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from itertools import islice
from typing import Any, NamedTuple

from caes_spiders.content.writing.tables import grid_rows
from caes_spiders.fields.asked.named import Sources
from caes_spiders.fields.asked.named.extent import Scope
from caes_spiders.fields.asked.named.extracted import Named, members_of
from caes_spiders.fields.asked.named.field_terms import Terms, terms_for
from caes_spiders.fields.asked.named.field_words import list_pattern
from caes_spiders.fields.asked.named.lists import Item
from caes_spiders.fields.asked.named.stated import Statements
from caes_spiders.fields.asked.named.values import quantity_pattern, with_fraction_signs
from caes_spiders.fields.records import find_records
from caes_spiders.fields.records.ranking import main_region
from caes_spiders.page import FURNITURE, Inside, Page
from caes_spiders.page.declared import Thing, types_of
from caes_spiders.page.declared.subjects import subjects
from caes_spiders.page.images import image_url
from caes_spiders.schema.result import Result
from caes_spiders.schema.user_schema import Wanted

MAX_TABLES = 20


class Rows(NamedTuple):
    sources: list[Sources]
    is_named: bool
    """The page calls the list what the schema does."""


def row_sets(wanted: Wanted, terms: Terms, sources: Sources, result: Result | None) -> Iterator[Rows]:
    """Yield the lists that may be the wanted one. Within one item of a list, there is no `result`."""
    bare = Sources(Statements(sources.statements.view, [], alone=True))
    found = [*stated_rows(terms, sources, bare), *listed_rows(terms, sources, bare)]
    if sources.scope and result:
        found += table_rows(sources.scope.page, wanted.item or wanted, bare)
        found += result_rows(terms, result, bare)
        # "Reviews" or "ingredients" are not just any list, as "products" or "results" are.
        is_any_list = not terms.concept.list or result.page_type in ("listing", "forum")
        if is_any_list and (result.records or result.page_type == "service"):
            found += main_rows(sources.scope, result, wanted.item or wanted, bare)
    return (Rows(rows, is_named) for rows, is_named in found if rows)


def with_values(bare: Sources, values: Iterable[Named]) -> Sources:
    return replace(bare, named=list(values))


def of_things(things: Iterable[Thing], bare: Sources) -> list[Sources]:
    view = bare.statements.view
    inner = (next(iter(view.page.declared.parts(thing, "item")), thing) for thing in things)
    return [Sources(Statements(view, [thing], alone=True)) for thing in inner]


def stated_rows(terms: Terms, sources: Sources, bare: Sources) -> Iterator[Rows]:
    """Yield the things under a key of that name, and those of each type that the page declares several of."""
    statements = sources.statements
    for entry in statements.matching(terms):
        if "of another" not in entry.features:
            yield Rows(of_things((one for one in entry.value if isinstance(one, dict)), bare), True)
    by_type: dict[str, list[Thing]] = defaultdict(list)
    for thing in subjects(statements.declared.items) if not statements.alone else ():
        members = (
            statements.declared.parts(thing, "itemListElement") if "ItemList" in types_of(thing) else [thing]
        )
        by_type[min(types_of(thing))] += members
    for kind, things in by_type.items():
        if terms.kind_of(kind) or (len(things) > 1 and not terms.concept.list):
            yield Rows(of_things(things, bare), terms.kind_of(kind) is not None)


def listed_rows(terms: Terms, sources: Sources, bare: Sources) -> Iterator[Rows]:
    """Yield the items of the list that has the name."""
    items = sources.best_list(terms)
    if terms.concept.item == "measures":
        yield Rows([with_values(bare, measured(item.text)) for item in items], True)
    elif sources.scope:
        yield Rows([item_sources(sources.scope, item, bare) for item in items], True)


def measured(line: str) -> Iterator[Named]:
    """Yield the quantity, the unit and the name of "200 g flour"."""
    amount = quantity_pattern().match(plain := with_fraction_signs(line))
    rest = plain[amount.end() if amount else 0 :].strip()
    unit = list_pattern("measure_units").match(rest.lower()) if amount else None
    values = {"text": line, "name": rest[unit.end() if unit else 0 :].strip(" .").removeprefix("of ")}
    values |= dict.fromkeys(("quantity", "amount"), amount[0]) if amount else {}
    return members_of("record", values | ({"unit": unit[0]} if unit else {}))


def item_sources(scope: Scope, item: Item, bare: Sources) -> Sources:
    """An item is named by its heading, its link or its first line."""
    page, outline = scope.page, scope.outline
    if not item.node:
        return with_values(bare, members_of("record", {"name": item.text, "text": item.text}))
    nodes = range(item.node, outline.ends[item.node])
    marked = (
        node for node in nodes if outline.flags[node] & (Inside.HEADING | Inside.LINK | Inside.EMPHASIS)
    )
    lines = [scope.text.lines[index].text for index in item.lines]
    name = next(filter(None, map(page.text_of, marked)), lines[0])
    rest = item.text.partition(name)[2].strip(" ,:–—-")
    values = {
        **dict.fromkeys(("name", "question"), name),
        **dict.fromkeys(("description", "answer"), rest or None),
        "text": max(lines, key=len),
        "url": next(
            (
                page.absolute(page.attribute(node, "href"))
                for node in page.within("a", nodes.start, nodes.stop)
            ),
            None,
        ),
        "image": next((image_url(page, node) for node in page.within("img", nodes.start, nodes.stop)), None),
    }
    return replace(
        with_values(bare, members_of("item", values)), scope=Scope(scope.text, (nodes.start, nodes.stop))
    )


def table_rows(page: Page, item: Wanted, bare: Sources) -> Iterator[Rows]:
    """Yield the rows of each table whose header names some of the properties."""
    wanted = [terms_for(one) for one in item.properties]
    tables = (table for table in page.nodes("table") if not page.outline.flags[table] & FURNITURE)
    for table in islice(
        (one for one in tables if not page.within("table", one + 1, page.outline.ends[one])), MAX_TABLES
    ):
        grid = grid_rows(page, page.within("tr", table, page.outline.ends[table]))
        header, *rows = [cells for _, cells in grid if len(set(cells)) > 1 and all(cells)] or [[]]
        names = [page.text_of(cell) for cell in header]
        columns = {
            place for terms in wanted for place, name in enumerate(names) if terms.kind_of(bare_label(name))
        }
        if 2 * len(columns) >= min(len(wanted), len(names)) > 0:
            yield Rows(
                [with_values(bare, cells_of(page, names, row)) for row in rows],
                len(columns) > 1,
            )


def bare_label(name: str) -> str:
    return name.partition("(")[0].partition("[")[0].strip(" *") or name


def cells_of(page: Page, names: list[str], row: list[int]) -> Iterator[Named]:
    """Yield each cell under its column's name. The first cell, and the first link, also stand for the row."""
    yield from (
        ("record", bare_label(name), text)
        for name, cell in zip(names, row, strict=False)
        if any(map(str.isalnum, text := page.text_of(cell)))
    )
    links = page.within("a", min(row), page.outline.ends[max(row)])
    first = next((text for cell in row if any(map(str.isalpha, text := page.text_of(cell)))), None)
    yield from members_of(
        "item", {"name": first, "url": page.absolute(page.attribute(links[0], "href")) if links else None}
    )


def result_rows(terms: Terms, result: Result, bare: Sources) -> Iterator[Rows]:
    lists: dict[str, Iterable[Mapping[str, Any]]] = {
        "variants": (
            {**one, **one["options"]} for one in (result.product["variants"] if result.product else ())
        ),
        "specifications": result.attributes,
        "breadcrumbs": result.breadcrumbs,
        "comments": ({**post, "date": post["published"]} for post in result.posts),
    }
    for name, members in lists.items():
        if terms.kind_of(name):
            yield Rows([with_values(bare, members_of("record", one)) for one in members], True)


def main_rows(scope: Scope, result: Result, item: Wanted, bare: Sources) -> list[Rows]:
    """Return the page's records, each with its part of the page, for the fields that a record lacks."""
    records, region = result.records or find_records(scope.view, result.page_type), main_region(scope.view)
    spans = region.spans if region and len(region.spans) == len(records) else [None] * len(records)
    rows = [
        replace(
            with_values(bare, members_of("record", record)), scope=Scope(scope.text, span) if span else None
        )
        for record, span in zip(records, spans, strict=True)
    ]
    # Priced cards are the list of a schema that asks for prices, however much else it asks for.
    asks_price = any(terms_for(one).concept.key == "price" for one in item.properties)
    return [Rows(rows, asks_price and result.page_type == "product_list")]
