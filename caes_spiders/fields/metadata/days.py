"""The days on which a page was first published and last changed, as YYYY-MM-DD."""

from collections.abc import Iterable, Iterator

from caes_spiders.content.works import written_works
from caes_spiders.fields.metadata.byline import MAX_BYLINE_LENGTH
from caes_spiders.page import Page
from caes_spiders.page.declared import text_at
from caes_spiders.text.data import load_data
from caes_spiders.text.dates import find_date
from caes_spiders.text.stems import find_phrase


def find_published(page: Page, byline: list[int], language: str | None) -> str | None:
    return first_day(published_texts(page, byline), language)


def find_modified(page: Page, byline: list[int], language: str | None) -> str | None:
    return first_day(modified_texts(page, byline), language)


def first_day(texts: Iterable[str | None], language: str | None) -> str | None:
    return next(filter(None, (find_date(text[:MAX_BYLINE_LENGTH], language) for text in texts if text)), None)


def published_texts(page: Page, byline: list[int]) -> Iterator[str | None]:
    yield from (text_at(work, "datePublished", "dateCreated") for work in written_works(page))
    yield from map(page.declared.meta.get, load_data("metadata")["tags"]["published"])
    times, first_times = stated_times(page), stated_times(page, with_updates=False)
    shown = {index: split_at_update(page.blocks[index].text) for index in byline}
    for index, (before, _) in shown.items():
        if any(map(str.isdigit, before)) or before == page.blocks[index].text.lower():
            yield from (*first_times.get(index, ())[:1], before)
    for index, (_, after) in shown.items():
        if after:
            yield from (*times.get(index, ())[:1], after)
    yield page.known_url


def modified_texts(page: Page, byline: list[int]) -> Iterator[str | None]:
    yield from (text_at(work, "dateModified") for work in written_works(page))
    yield from map(page.declared.meta.get, load_data("metadata")["tags"]["modified"])
    times = stated_times(page)
    for index in byline:
        if after := split_at_update(page.blocks[index].text)[1]:
            yield from (after, *times.get(index, ())[-1:])


def split_at_update(text: str) -> tuple[str, str]:
    """Return a line before a word such as "updated", and from that word on."""
    text = text.lower()
    word = find_phrase("metadata", "updated", text)
    return (text[: word.start()], text[word.start() :]) if word else (text, "")


def stated_times(page: Page, *, with_updates: bool = True) -> dict[int, list[str]]:
    """Return the values of the `time` elements, by block. One that shows two days states the later."""
    times: dict[int, list[str]] = {}
    for node in page.nodes("time"):
        if (blocks := page.blocks_of(node)) and (with_updates or not is_update(page, node)):
            times.setdefault(blocks.start, []).append(page.attribute(node, "datetime"))
    return times


def is_update(page: Page, time: int) -> bool:
    return page.attribute(time, "itemprop") == "dateModified" or bool(
        split_at_update(page.text_of(time)[:MAX_BYLINE_LENGTH])[1]
    )
