"""A sample documentation site. It has no sitemap, so a crawl goes by its menu."""

from caes_spiders.demo.answers import Answer, missing, page
from caes_spiders.demo.catalogue import demo_data


def answer(path: str) -> Answer:
    chapters = demo_data("handbook")
    return page("handbook", chapters=chapters, chapter=chapters[path]) if path in chapters else missing(404)
