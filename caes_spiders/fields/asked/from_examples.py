"""Fields from examples: a page, a name, and the value that the page has for it."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace

from caes_spiders.fields.asked.built_in import (
    NOTICES,
    PRICES,
    corrected_field,
    notice_value,
    product_value,
)
from caes_spiders.fields.asked.taught.places import best_places, find_places, is_same, place_at
from caes_spiders.fields.asked.taught.reading import MODEL, read_field, template_of
from caes_spiders.fields.asked.taught.spans import Spans
from caes_spiders.fields.candidates import load_scorer
from caes_spiders.page import Page
from caes_spiders.schema.errors import CaesError, about
from caes_spiders.schema.plain import plain_value
from caes_spiders.schema.taught import Place, TaughtField, checked_name

MAX_VALUE_LENGTH = 5000
# A place is tried on this many of the other examples.
MAX_CHECKS = 8


def learn_fields(
    examples: Iterable[tuple[str | bytes, str | None, Mapping[str, str | None]]],
) -> list[TaughtField]:
    """Learn where fields stand, for `Profile(fields=...)`, from (html, url, {name: value}).

    One example is enough. A value of None says that the page has none.
    """
    pages = [(Spans(Page(html, url)), values) for html, url, values in examples]
    learned = []
    for spans, values in pages:
        for name, value in values.items():
            others = [(other, its[name]) for other, its in pages if other is not spans and name in its]
            if value is not None and value != "":
                field = learn_field(spans, name, str(value))
                learned.append(checked_on(field, [one for one in others if one[0].page.site == field.site]))
    return learned


def learn_field(spans: Spans, name: str, value: str, node: int | None = None) -> TaughtField:
    """Return what one example teaches, or refuse it with the cause. `node` is what the user pointed at."""
    page, value = spans.page, " ".join(plain_value(value).split())
    with about("name"):
        name = checked_name(name)
    with about("value"):
        if not 0 < len(value) <= MAX_VALUE_LENGTH:
            raise CaesError(f"A value has 1 to {MAX_VALUE_LENGTH} characters; this has {len(value)}.")
        if not (places := tuple(places_for(spans, name, value, node))):
            raise CaesError(
                f"{page.url or 'The example page'} does not have {value[:60]!r}, "
                f"the value given for {name!r}. Copy it as the page shows it."
            )
        field = TaughtField(
            name=name, site=page.site, url=page.url, value=value, places=places, template=template_of(page)
        )
        if corrected_field(name):
            check_correction(field, spans)
    return field


def places_for(spans: Spans, name: str, value: str, node: int | None) -> list[Place]:
    built_in = corrected_field(name)
    is_meaning = built_in == "availability" and value in NOTICES.values()
    if is_meaning and (notices := best_places(name, list(notice_places(spans, value)))):
        return notices
    return find_places(spans, name, value, is_price=built_in in PRICES, node=node)


def notice_places(spans: Spans, availability: str) -> Iterator[Place]:
    """Yield the places of the notices that say "InStock", or "OutOfStock", in the page's own words."""
    for span in spans.every:
        is_own_text = span.stop - span.start == 1 and spans.outline.run_nodes[span.start] == span.node
        if is_own_text and notice_value(text := spans.text_of(span)) == availability:
            yield from place_at(spans, span, 0, len(text))


def check_correction(field: TaughtField, spans: Spans) -> None:
    found = read_field([field], spans, load_scorer(MODEL))
    if found and product_value([field], found, spans) is None:
        is_stock = corrected_field(field.name) == "availability"
        advice = ' Teach it under the name "in stock" or "out of stock".' if is_stock else ""
        raise CaesError(f"CaES cannot read {field.value[:60]!r} as a product's {field.name}.{advice}")


def checked_on(field: TaughtField, others: Sequence[tuple[Spans, object]]) -> TaughtField:
    """Return the field with those of its places that give the fewest wrong values on other examples."""
    if len(field.places) == 1 or not others:
        return field
    counts = {place: mistakes(replace(field, places=(place,)), others[:MAX_CHECKS]) for place in field.places}
    return replace(field, places=tuple(place for place in counts if counts[place] == min(counts.values())))


def mistakes(field: TaughtField, examples: Sequence[tuple[Spans, object]]) -> int:
    readings = ((read_field([field], spans, load_scorer(MODEL)), value) for spans, value in examples)
    return sum(not is_same(found.candidate.value, str(value or "")) for found, value in readings if found)
