"""CaES as a library: the stages of a crawl, on HTML that the caller already has."""

from collections.abc import Iterable, Sequence
from itertools import groupby

from caes_spiders.classify.view import View
from caes_spiders.content.templates import Match, Templates
from caes_spiders.content.templates.sketch import Sketch, sketch_of
from caes_spiders.extraction.stages import categorize, check_extractors, locate, measure, run_extractors
from caes_spiders.page import Page
from caes_spiders.page.formats import html_of
from caes_spiders.page.loading import Source, page_from
from caes_spiders.schema.errors import CaesError
from caes_spiders.schema.profile import Profile
from caes_spiders.schema.result import Result


def extract(
    html: Source,
    url: str | None = None,
    query: str | None = None,
    extractors: Sequence[str] | None = None,
    *,
    profile: Profile | None = None,
    schema: object = None,
) -> Result:
    """Analyse one page, PDF or text file, given as text, bytes or a Scrapy response.

    With `extractors=None`, the page's type chooses them. A JSON Schema or a pydantic model as `schema`
    says what `data` is to hold.
    """
    profile = (profile or Profile()).asking_for(schema=schema)
    return analyse(page_from(html, url), query, check_extractors(extractors, profile), profile)


def extract_site(
    pages: Iterable[tuple[str | bytes, str | None]],
    query: str | None = None,
    extractors: Sequence[str] | None = None,
    *,
    profile: Profile | None = None,
    schema: object = None,
) -> list[Result]:
    """Analyse (html, url) pairs together, learning each site's templates. Results keep the order."""
    profile = (profile or Profile()).asking_for(schema=schema)
    names = check_extractors(extractors, profile)
    sources = list(pages)
    if any(isinstance(source, str | bytes) for source in sources):
        raise CaesError("extract_site() takes a pair (html, url) for each page.")
    sources = [(html if isinstance(html, str) else html_of(html, url), url) for html, url in sources]
    # Each page is parsed twice, as a tree takes many times the memory of its source.
    sketches = [sketch_of(page_from(html, url)) for html, url in sources]
    results = {}
    for _, group in groupby(sorted(enumerate(sketches), key=site_of_entry), site_of_entry):
        templates, entries = Templates(), list(group)
        for _, sketch in entries:
            templates.learn(sketch)
        for index, sketch in entries:
            page = page_from(*sources[index])
            results[index] = analyse(page, query, names, profile, templates.match(page, sketch))
    return [results[index] for index in range(len(sources))]


def site_of_entry(entry: tuple[int, Sketch]) -> str:
    return entry[1].site


def analyse(
    page: Page,
    query: str | None,
    extractors: Sequence[str] | None,
    profile: Profile,
    template: Match | None = None,
) -> Result:
    """Pass a parsed page through the four stages."""
    reading, result = locate(page, profile, template), Result()
    categories = categorize(reading)
    for found in (measure(page, profile), reading, categories):
        found.write_to(result)
    run_extractors(View.of(reading, categories, query), result, extractors).write_to(result)
    return result
