"""The headline: where a page says what it is about, and in which words."""

import html
import re
from dataclasses import dataclass
from functools import lru_cache

from caes_spiders.content.main_text.selection import Content
from caes_spiders.content.works import declares_article, is_news, written_works
from caes_spiders.page import FURNITURE, Inside, Page
from caes_spiders.page.declared import text_at
from caes_spiders.text.letters import letters_of

TITLE_SEPARATOR = re.compile(r" (?:[-|–—·•»/]|::) ")
MAX_TITLE_LENGTH, COMPARED_LENGTH, MAX_HEADINGS = 300, 200, 8
# A heading this like a part of the title, out of 100, is in the title.
IN_TITLE = 90
# An h1 passes with a little support from the content; an h2 must be in the title.
H1_MERIT, CONTENT_MERIT, LEAST_MERIT = 0.6, 0.39, 0.68
# With no such heading, what a block's place adds to its likeness to the title.
PLACE_MERITS = {
    Inside.H1: 0.7,
    Inside.HEADING: 0.2,
    Inside.LINK | FURNITURE: -0.4,
    Inside.HIDDEN | Inside.LIST: -0.2,
}
BLOCK_CONTENT_MERIT = 0.3
# A title shorter than this share of another is a fragment of it.
LEAST_PART = 0.4


@dataclass(frozen=True)
class Headline:
    text: str | None
    """The heading's text or, where no heading serves, the page's title without the site's name."""
    node: int | None
    """The heading, where one serves."""
    block: int
    """The heading's first block, or else the block most like the title. 0 on a page with no blocks."""


def find_headline(page: Page, content: Content) -> Headline:
    node = best_heading(page, content)
    if node is not None:
        title = declared_title(page, heading_text(page, content, node)[:MAX_TITLE_LENGTH])
        return Headline(title, node, page.blocks_of(node).start)
    title = declared_title(page, None) or bare_title(page)
    return Headline(title, None, block_most_like(page, content, title or ""))


def heading_text(page: Page, content: Content, heading: int) -> str:
    """Return a heading's text without its permalink, and with its formulas as the content has them."""
    blocks = page.blocks_of(heading)
    if content.notation.changed_blocks.isdisjoint(blocks):
        return page.text_of(heading)
    return " ".join(map(content.notation.text_of, blocks)).strip()


def declared_title(page: Page, shown: str | None) -> str | None:
    """Return an article's declared title where that is better than the shown one, and else the shown one.

    It is better where two declarations agree, where it is the heading without a kicker, or where the heading
    is only its opening words. A newspaper's heading that repeats the window's title is worded for search
    engines, so there any other title that it declares is better.
    """
    if not declares_article(page):
        return shown
    headlines = (text_at(work, "headline") for work in written_works(page))
    stated = without_site(page, next(filter(None, headlines), ""))
    shared = without_site(page, page.declared.meta.get("og:title", ""))
    if shown is None:
        return stated or shared or None
    own, other = letters_of(shown), letters_of(shared)
    if is_news(page) and own == letters_of(without_site(page, page.declared.title)):
        return next((one for one in (shared, stated) if letters_of(one) not in (own, "")), shown)
    if own == other:
        return shown
    if other and (other == letters_of(stated) or lacks_kicker(own, other)):
        return shared
    if letters_of(stated) in (own, ""):
        return shown
    if own in other and len(own) < LEAST_PART * len(other):
        return shared
    return stated if letters_of(stated) == letters_of(without_site(page, page.declared.title)) else shown


def lacks_kicker(heading: str, title: str) -> bool:
    return heading.endswith(title) and len(title) > LEAST_PART * len(heading)


def without_site(page: Page, title: str) -> str:
    title = " ".join(html.unescape(title[: 2 * MAX_TITLE_LENGTH]).split())[:MAX_TITLE_LENGTH]
    for last in list(TITLE_SEPARATOR.finditer(title))[-1:]:
        if "|" in last[0] or names_site(page, title[last.end() :]):
            return title[: last.start()]
    return "" if names_site(page, title) else title


def best_heading(page: Page, content: Content) -> int | None:
    """Return the heading that best agrees with the page's title and its main content."""
    from rapidfuzz.fuzz import partial_ratio

    titles = (page.declared.meta.get("og:title", ""), page.declared.title)
    title = " ".join(one[:COMPARED_LENGTH] for one in titles).lower()

    def merit(node: int) -> float:
        text = page.text_of(node)[:MAX_TITLE_LENGTH].lower()
        if not text or names_site(page, text):
            return 0
        agreement = (partial_ratio(text, title) > IN_TITLE) * min(1.0, 0.4 + 3 * len(text) / len(title))
        score = float(content.scores[page.blocks_of(node).start])
        return agreement + H1_MERIT * (page.outline.tags[node] == "h1") + CONTENT_MERIT * score

    merits = {node: merit(node) for tag in ("h1", "h2") for node in page.nodes(tag)[:MAX_HEADINGS]}
    return max((node for node in merits if merits[node] > LEAST_MERIT), key=merits.__getitem__, default=None)


def bare_title(page: Page) -> str | None:
    written = page.declared.meta.get("og:title") or page.declared.title
    title = " ".join(html.unescape(written).split())[:MAX_TITLE_LENGTH]
    parts = TITLE_SEPARATOR.split(title)
    return max((part for part in parts if not names_site(page, part)), key=len, default=title) or None


def block_most_like(page: Page, content: Content, title: str) -> int:
    from rapidfuzz.fuzz import ratio

    outline, wanted = page.outline, title.lower()[:COMPARED_LENGTH]
    places = {
        flags: sum(merit for bits, merit in PLACE_MERITS.items() if flags & bits)
        for flags in set(outline.flags)
    }
    merits = [
        ratio(block.text[:COMPARED_LENGTH].lower(), wanted) / 100
        + places[outline.flags[outline.run_nodes[block.start]]]
        + BLOCK_CONTENT_MERIT * score
        for block, score in zip(page.blocks, content.scores.tolist(), strict=True)
    ]
    return max(range(len(merits)), key=merits.__getitem__, default=0)


def names_site(page: Page, text: str) -> bool:
    return letters_of(text) in site_letters(page.declared.meta.get("og:site_name", ""), page.site or "")


@lru_cache(maxsize=16)
def site_letters(name: str, site: str) -> tuple[str, ...]:
    return tuple(map(letters_of, (name, site, site.split(".")[0])))
