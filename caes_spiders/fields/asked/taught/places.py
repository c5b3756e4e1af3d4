"""Where an example page has a value."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from decimal import Decimal
from itertools import islice

from caes_spiders.fields.asked.keyed_values import META, Stated, marked_values, script_values
from caes_spiders.fields.asked.taught.cuts import SEPARATORS, cut_between, run_ends_of, take
from caes_spiders.fields.asked.taught.likeness import example_features
from caes_spiders.fields.asked.taught.reading import attribute_text
from caes_spiders.fields.asked.taught.span_context import surroundings_of
from caes_spiders.fields.asked.taught.spans import Span, Spans, key_of
from caes_spiders.page import Page
from caes_spiders.page.money import NUMBER, find_prices, shown_amount
from caes_spiders.schema.taught import Place
from caes_spiders.text.words import FIRST_UNSPACED

MAX_PLACES, MAX_DECLARED, MAX_MENTIONS = 4, 2, 60
AMOUNT = re.compile(r"\d{1,12}(?:\.\d{1,3})?")
KEY_BEFORE_VALUE = re.compile(r"""(\w{2,60})\\?["']?\s{0,3}:\s{0,3}\\?["']?$""")
# Which of a value's places to keep, by what `example_features` says of them.
MERITS = {
    "example named": 3, "example in h1": 2, "example labelled": 1, "example far": -0.5,
    "example in a crowd": -1, "example cut": -2, "example hidden": -1, "example in furniture": -1.5,
    "example of another field": -5,
}  # fmt: skip
# A place this far behind the best only happens to have the value.
MERIT_RANGE = 3


def find_places(
    spans: Spans, name: str, value: str, *, is_price: bool = False, node: int | None = None
) -> list[Place]:
    """Return the likeliest places of a value: in the text and the markup, or else in attributes or scripts.

    A `node` narrows the search to what the user pointed at.
    """
    is_amount = AMOUNT.fullmatch(value) is not None
    searches = [text_places, amount_places, loose_places] if is_amount else [text_places, loose_places]
    searches = [amount_places] if is_amount and is_price else searches
    within = (
        range(len(spans.keys))
        if node is None
        else range(spans.outline.starts[node], spans.outline.stops[node])
    )
    found = (list(islice(search(spans, value, within), MAX_MENTIONS)) for search in searches)
    shown = best_places(name, next(filter(None, found), []))
    # What the markup says too is a second witness, which outlives a redesign. A click means just that place.
    marked = [] if shown and node is not None else declared_places(marked_values(spans.page), value)
    places = shown + marked or best_places(name, list(attribute_places(spans, value)))
    in_title, in_address = spans.echoes(value)
    places = places or declared_places(script_values_near(spans.page, value), value)
    return [replace(place, in_title=in_title, in_address=in_address) for place in places]


def best_places(name: str, places: list[Place]) -> list[Place]:
    merits = {
        place: sum(MERITS[feature] * share for feature, share in example_features(name, place).items())
        for place in places
    }
    best = sorted(merits, key=lambda place: -merits[place])[:MAX_PLACES]
    return [place for place in best if merits[place] >= merits[best[0]] - MERIT_RANGE]


def text_places(spans: Spans, value: str, within: range) -> Iterator[Place]:
    """Yield the places that have the value as it was given, but for case and white space."""
    return matching_places(spans, r"\s*".join(map(re.escape, value.split())), value, within)


def loose_places(spans: Spans, value: str, within: range) -> Iterator[Place]:
    """Yield the places that have its letters and digits, with any punctuation."""
    characters = re.findall(r"[^\W_]", value)
    return matching_places(spans, r"[\W_]{0,3}".join(characters), value, within) if characters else iter(())


def matching_places(spans: Spans, expression: str, value: str, within: range) -> Iterator[Place]:
    opening = r"(?<!\d)(?<!\d[.,])" if value[0].isdigit() else r"(?<![^\W\d])" * is_spaced_letter(value[0])
    ending = r"(?![.,]?\d)" if value[-1].isdigit() else r"(?![^\W\d])" * is_spaced_letter(value[-1])
    pattern = re.compile(opening + expression + ending, re.IGNORECASE)
    for mention in pattern.finditer(spans.text):
        first, last = spans.run_at(mention.start()), spans.run_at(mention.end() - 1)
        if first in within and (span := holder_of(spans, first, last + 1)):
            text = spans.text_of(span)
            if found := pattern.search(text, max(spans.offset_in(span, mention.start()) - 1, 0)):
                yield from place_at(spans, span, found.start(), found.end())


def is_spaced_letter(character: str) -> bool:
    return character.isalpha() and character < FIRST_UNSPACED


def amount_places(spans: Spans, value: str, within: range) -> Iterator[Place]:
    """Yield the places that have a number, however they write it."""
    whole = value.partition(".")[0]
    priced = {price.run for price in find_prices(spans.page) if price.value == Decimal(value)}
    for number in NUMBER.finditer(spans.text):
        run = spans.run_at(number.start())
        is_equal = number[0][0] == whole[0] and Decimal(shown_amount(number[0]) or -1) == Decimal(value)
        if run in within and (is_equal or (run in priced and re.sub(r"\D", "", number[0]).startswith(whole))):
            # The cents may stand in the next elements.
            holders = (
                holder_of(spans, run, stop) for stop in range(run + 1, run + 4) if stop <= len(spans.keys)
            )
            places = (amount_at(spans, span, number.start(), value) for span in filter(None, holders))
            yield from islice(filter(None, places), 1)


def amount_at(spans: Spans, span: Span, position: int, value: str) -> Place | None:
    text, start = spans.text_of(span), spans.offset_in(span, position)
    cut = cut_between(text, start, len(text), run_ends_of(spans, span))
    # The first number needs no lead, so it is found whatever the currency or the words before it.
    lead = cut.lead if any(map(str.isdigit, text[:start])) or cut.lead.rstrip(" $€£").endswith(":") else ""
    place = Place(text=value, cut=replace(cut, lead=lead.rstrip(" $€£") or lead, amount=True))
    taken = take(spans, span, place)
    if taken is None or Decimal(taken.value) != Decimal(value):
        return None
    return replace(place, surroundings=surroundings_of(spans, span, taken.opening))


def place_at(spans: Spans, span: Span, start: int, end: int) -> Iterator[Place]:
    """Yield the place of a part of a span's text, if it can be cut out again."""
    text = spans.text_of(span)
    place = Place(text=text[start:end], cut=cut_between(text, start, end, run_ends_of(spans, span)))
    taken = take(spans, span, place)
    if taken and key_of(taken.value) == key_of(place.text):
        yield replace(place, surroundings=surroundings_of(spans, span, taken.opening))


def holder_of(spans: Spans, start: int, stop: int) -> Span | None:
    """Return the smallest span that holds these runs."""
    page = spans.page
    node = page.common_ancestor(spans.outline.run_nodes[start], spans.outline.run_nodes[stop - 1])
    around = (*spans.by_node.get(node, ()), *spans.by_node.get(page.blocks[page.run_blocks[start]].node, ()))
    holders = [span for span in around if span.start <= start and stop <= span.stop]
    return min(holders, key=lambda span: span.stop - span.start, default=None)


def attribute_places(spans: Spans, value: str) -> Iterator[Place]:
    page, outline = spans.page, spans.outline
    for node in range(len(outline.tags)):
        for name, written in page.attributes(node).items():
            is_near = (
                name not in ("class", "style")
                and written.strip()
                and written.strip(SEPARATORS + "./")[-20:] in value
            )
            if is_near and outline.depths[node] > 1 and attribute_text(page, node, name) == value:
                span = Span(node, outline.starts[node], outline.stops[node])
                yield Place(text=value, surroundings=surroundings_of(spans, span, ""), attribute=name)


def script_values_near(page: Page, value: str) -> Iterator[Stated]:
    """Yield the values in scripts under any key that stands before this value in the source."""
    mentions = islice(re.finditer(re.escape(value[:30]), page.html), MAX_MENTIONS)
    keys = (KEY_BEFORE_VALUE.search(page.html[max(one.start() - 70, 0) : one.start()]) for one in mentions)
    return (stated for key in sorted({key[1] for key in keys if key}) for stated in script_values(page, key))


def declared_places(values: Iterable[Stated], value: str) -> list[Place]:
    """Return the shortest paths whose first value this is."""
    first: dict[tuple[str, ...], Stated] = {}
    for stated in values:
        first.setdefault(stated.keys, stated)
    paths = [keys for keys, stated in first.items() if is_same(stated.value, value)]
    # The markup's own word comes before that of a meta tag, which may serve other things on other pages.
    paths.sort(key=lambda keys: (keys[0] == META, len(keys)))
    return [Place(text=value, keys=keys) for keys in paths[:MAX_DECLARED]]


def is_same(first: str, second: str) -> bool:
    """Tell whether two texts spell one value, or one number."""
    if AMOUNT.fullmatch(first) and AMOUNT.fullmatch(second):
        return Decimal(first) == Decimal(second)
    return (
        re.sub(r"[\W_]", "", first.lower()) == re.sub(r"[\W_]", "", second.lower()) != "" or first == second
    )
