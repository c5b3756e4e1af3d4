"""An article that runs over several pages, joined into one page.

The HTML is joined, and not the results, so that every field, the stored page and a later reanalysis agree.
"""

import re
from collections.abc import Sequence

from caes_spiders import fields
from caes_spiders.classify.view import Reading
from caes_spiders.extraction.stages import locate
from caes_spiders.page import Page
from caes_spiders.schema.result import Result
from caes_spiders.text.data import markup_pattern
from caes_spiders.text.letters import words_in
from caes_spiders.text.paging import page_number

COMMENTS = markup_pattern("markup_words", "comments_page")
MAX_PAGES = 20
# A later page's title may add so many words, as in "page 2 of 3".
ADDED_WORDS = 4


def goes_on(result: Result) -> bool:
    """Tell whether a page is an article whose next page is its own second one, by their URLs."""
    if result.page_type not in ("article", "review") or not (result.url and result.next_page):
        return False
    is_first = stem_of(result.next_page).startswith(stem_of(result.url)) or page_number(result.next_page) == 2
    return is_first and not COMMENTS.search(result.next_page.removeprefix(stem_of(result.url)))


def stem_of(url: str) -> str:
    return re.sub(r"(?:/|\.\w{3,5})$", "", url.partition("#")[0])


class Series:
    """The pages of one article so far."""

    def __init__(self, first: Reading, next_url: str | None) -> None:
        self.readings, self.next_url = [first], next_url

    @property
    def wanted(self) -> str | None:
        return self.next_url if len(self.readings) < MAX_PAGES else None

    def add(self, page: Page) -> bool:
        """Take the next page, if it goes on with the article."""
        reading = locate(page, self.readings[0].profile)
        if is_taken := continues(self.readings, reading):
            self.readings.append(reading)
            self.next_url = fields.next_page.find_next_page(page, reading.profile)
        return is_taken

    def whole(self) -> tuple[Page, str | None] | None:
        """Return the first page with the others' bodies after its own, and the URL of the page after them."""
        from caes_spiders.page.joining import html_with

        first, *later = self.readings
        if not later:
            return None
        anchor = (body_nodes(first) or [first.content.node])[-1]
        html = html_with(first.page, anchor, [(one.page, body_nodes(one)) for one in later])
        return Page(html, first.page.url), self.next_url


def continues(earlier: Sequence[Reading], later: Reading) -> bool:
    """Tell whether a page is headed as the first one is, and has other text than all before it."""
    first = earlier[0]
    titles = ((first.title, later.title), (first.page.declared.title, later.page.declared.title))
    lines = [line for line in (later.text or "").split("\n") if line != later.title]
    known = {line for reading in earlier for line in (reading.text or "").split("\n")}
    is_new = 2 * sum(len(line) for line in lines if line not in known) > sum(map(len, lines))
    return is_new and any(one and other and is_same_title(one, other) for one, other in titles)


def is_same_title(first: str, later: str) -> bool:
    own, other = ({word for word in words_in(title) if not word.isdigit()} for title in (first, later))
    return len(own) > 1 and own <= other and len(other - own) <= ADDED_WORDS


def body_nodes(reading: Reading) -> list[int]:
    """Return the siblings that hold an article's body, from its first block to its last."""
    page = reading.page
    if not (blocks := fields.article.body_of(reading)):
        return []
    first, last = page.blocks[blocks[0]].node, page.blocks[blocks[-1]].node
    holder = page.common_ancestor(first, last)
    if holder in (first, last):
        return [holder] if page.outline.depths[holder] > 1 else []
    start, end = page.child_holding(holder, first), page.child_holding(holder, last)
    return [child for child in page.children(holder) if start <= child <= end]
