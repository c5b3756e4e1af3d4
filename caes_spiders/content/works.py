"""The written works that a page declares, in JSON-LD, microdata or RDFa alike."""

from caes_spiders.page import Page
from caes_spiders.page.declared import Thing
from caes_spiders.text.data import markup_pattern

ARTICLE = markup_pattern("markup_words", "article_type")
WRITTEN_WORK = markup_pattern("markup_words", "written_work_type")
MAX_WORKS = 5


def written_works(page: Page) -> list[Thing]:
    """Return the things that describe the page itself. On a product's page, reviews are other people's."""
    declared = page.declared
    types = [name for name in declared.items_by_type if WRITTEN_WORK.search(name)]
    if len(declared.of_type("Review")) > 1 or declared.of_type("Offer"):
        types = [name for name in types if name != "Review"]
    return declared.of_type(*sorted(types, key=lambda name: name == "WebPage"))[:MAX_WORKS]


def declares_article(page: Page) -> bool:
    return "article" in page.declared.meta.get("og:type", "") or any(
        map(ARTICLE.search, page.declared.items_by_type)
    )


def is_news(page: Page) -> bool:
    return any("NewsArticle" in name for name in page.declared.items_by_type)
