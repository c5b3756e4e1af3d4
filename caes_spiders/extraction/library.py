"""CaES as a library: the stages of a crawl, on HTML that the caller already has."""

import gc
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import replace
from itertools import groupby

from caes_spiders.classify.shops import Shop
from caes_spiders.classify.view import View
from caes_spiders.content.templates import Match, Templates
from caes_spiders.content.templates.sketch import Sketch, sketch_of
from caes_spiders.extraction.multi_page import Series, goes_on
from caes_spiders.extraction.stages import categorize, check_extractors, locate, measure, run_extractors
from caes_spiders.extraction.wanted import ALL_FIELDS, STRUCTURE_FIELDS, check_wanted, needed_for
from caes_spiders.page import Page
from caes_spiders.page.loading import Source, page_from
from caes_spiders.page.media_types import html_of
from caes_spiders.schema.errors import CaesError
from caes_spiders.schema.plain import plain_value
from caes_spiders.schema.profile import Profile
from caes_spiders.schema.result import Result
from caes_spiders.text.urls import page_key


def extract(
    html: Source,
    url: str | None = None,
    query: str | None = None,
    extractors: Sequence[str] | None = None,
    *,
    profile: Profile | None = None,
    schema: object = None,
    want: Sequence[str] | None = None,
) -> Result:
    """Analyse one page, PDF or text file, given as text, bytes or a Scrapy response.

    With `extractors=None`, the page's type chooses them. A JSON Schema or a pydantic model as `schema`
    says what `data` is to hold. With `want`, only those fields are worked out, and the rest stay empty.
    """
    profile = (profile or Profile()).asking_for(schema=schema)
    names, wanted = check_extractors(extractors, profile), check_wanted(want)
    with collector_paused():
        return analyse(page_from(html, url), query, names, profile, wanted=wanted)


@contextmanager
def collector_paused() -> Iterator[None]:
    """A page's many objects form no cycles and go with the page, so the collector would search in vain."""
    # Only the thread that will switch it on again may switch it off.
    if was_enabled := gc.isenabled():
        gc.disable()
    try:
        yield
    finally:
        if was_enabled:
            gc.enable()


def extract_site(
    pages: Iterable[tuple[str | bytes, str | None]],
    query: str | None = None,
    extractors: Sequence[str] | None = None,
    *,
    profile: Profile | None = None,
    schema: object = None,
) -> list[Result]:
    """Analyse (html, url) pairs together, so that a site's pages check each other. Results keep the order."""
    profile = (profile or Profile()).asking_for(schema=schema)
    names = check_extractors(extractors, profile)
    given = list(pages)
    if any(isinstance(source, str | bytes) for source in given):
        raise CaesError("extract_site() takes a pair (html, url) for each page.")
    sources = [(html if isinstance(html, str) else html_of(html, url), url) for html, url in given]
    # Each page is parsed twice, as a tree takes many times the memory of its source.
    sketches = [sketch_of(page_from(html, url)) for html, url in sources]
    results, by_key = {}, {page_key(url): html for html, url in sources if url}
    for _, group in groupby(sorted(enumerate(sketches), key=site_of_entry), site_of_entry):
        templates, entries = Templates(), list(group)
        shop = Shop()
        for _, sketch in entries:
            templates.learn(sketch)
        # A shop keeps only so many pages' notes. Which ones must not depend on the order given.
        entries.sort(key=lambda entry: sources[entry[0]][1] or "")
        for index, sketch in entries:
            page = page_from(*sources[index])
            match = templates.match(page, sketch)
            results[index] = result = analyse(page, query, names, profile, match, shop=shop)
            shop.note_cards(result)
            if goes_on(result) and (whole := with_later_pages(page, result, by_key, profile)):
                results[index] = replace(
                    analyse(whole[0], query, names, profile), next_page=whole[1], template=result.template
                )
        # A page that came before its card, or before the shop's sure pages, now has them to go by.
        for index, sketch in entries if entries[1:] else ():
            if results[index].product and shop.may_change(sources[index][1] or ""):
                page = page_from(*sources[index])
                results[index] = analyse(
                    page, query, names, profile, templates.match(page, sketch), shop=shop
                )
    return [results[index] for index in range(len(sources))]


def with_later_pages(
    page: Page, result: Result, by_key: Mapping[str, str], profile: Profile
) -> tuple[Page, str | None] | None:
    """Return an article with those of its later pages that were given, and the URL of the one after."""
    series = Series(locate(page, profile), result.next_page)
    while (url := series.wanted) and (html := by_key.get(page_key(url))) and series.add(page_from(html, url)):
        pass
    return series.whole()


def site_of_entry(entry: tuple[int, Sketch]) -> str:
    return entry[1].site


def analyse(
    page: Page,
    query: str | None,
    extractors: Sequence[str] | None,
    profile: Profile,
    template: Match | None = None,
    wanted: frozenset[str] = ALL_FIELDS,
    shop: Shop | None = None,
) -> Result:
    """Pass a parsed page through the four stages, or through those that the wanted fields need."""
    result, needed = Result(url=page.url, site=page.site), needed_for(wanted)
    if needed & STRUCTURE_FIELDS:
        measure(page, profile).write_to(result)
    if needed - STRUCTURE_FIELDS:
        reading = locate(page, profile, template)
        categories = categorize(reading, with_topic=bool(needed & {"topic", "topics"}))
        view = View.of(reading, categories, query, shop)
        view.write_to(result)
        categories.write_to(result)
        result = run_extractors(view, result, extractors, needed_for(wanted, view)).result
    return Result(**{name: plain_value(getattr(result, name)) for name in wanted})
