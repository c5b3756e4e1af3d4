"""Who wrote a post, and when: read from the short blocks around its body."""

import re
from collections.abc import Sequence
from functools import cache
from itertools import islice
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from caes_spiders.content.comments import name_of, says
from caes_spiders.page import Inside, Page
from caes_spiders.text.data import phrase_pattern, phrases
from caes_spiders.text.dates import date_start, find_date

MAX_BYLINE_LENGTH, MAX_NAME_LENGTH = 160, 50
# How sure the markup makes it that a text is an author's name.
NO_NAME, EMPHASISED, LIKELY, SURE = range(4)
# An author's name stands at most this many elements below the one that names it, surely or weakly.
NAME_REACH, WEAK_REACH = 4, 2
# An element with more runs of text than this holds more than a name.
NAME_RUNS = 2
# A date is looked for in this many of a block's elements, and "2 days ago" in a block this short.
MAX_NODES, RELATIVE_LENGTH = 20, 60
# The element of a whole post stands at most this many above its body.
POST_REACH = 8
AUTHOR_ATTRIBUTES = ("data-author", "author")
DATE_ATTRIBUTES = ("datetime", "title", "content", "data-date", "ts", "aria-label")
CLOCK = re.compile(r"\d:\d\d|^\d{1,2} ?(?:[smhdwy]|mo|yr)$")
PLAIN_NAME = re.compile(r"\w\S{1,30}(?: \S{1,30}){0,2}(?<![.!?])")
NO_NAME_FORM = re.compile(r"[#№]?[\d\W]*[kKmM]?|re: .*|.*: [\d,.]+|https?://.*", re.IGNORECASE)


class Byline(NamedTuple):
    """What one block, or several together, say of a post."""

    author: str | None = None
    sureness: int = NO_NAME
    published: str | None = None
    is_dated: bool = False
    """Also where the date is relative, and so gives no day."""
    is_marked: bool = False
    """The date is in a `time` element."""


@cache
def around_name() -> re.Pattern[str]:
    by, said = ("|".join(map(re.escape, phrases(*key))) for key in (("metadata", "by"), ("posts", "says")))
    return re.compile(rf"^(?:{by})[:\s]+|^(?:@|/?u/)|(?:\s+(?:{said})\b.*|[\s:,•·|–-]+)$", re.IGNORECASE)


class Bylines:
    """Reads the blocks in a region of a page, each at most once."""

    def __init__(self, page: Page, language: str | None, region: NDArray[np.bool_]) -> None:
        self.page, self.language, self.region = page, language, region
        self.known: dict[int, Byline] = {}

    def among(self, blocks: Sequence[int]) -> Byline:
        """Return the surest name and the surest date in these blocks."""
        blocks = [block for block in blocks if self.region[block]]
        found = [self.of(block) for block in blocks]
        dated = [block for block, byline in zip(blocks, found, strict=True) if byline.is_dated]
        if dated and (name := self.name_before_date(dated[0], blocks)):
            found.append(Byline(name, EMPHASISED))
        named = max(found, key=lambda byline: byline.sureness, default=Byline())
        # The day on which the author joined often comes first, but seldom in a `time` element.
        days = [byline for byline in found if byline.published]
        day = max(days, key=lambda byline: byline.is_marked, default=Byline()).published
        return Byline(named.author, named.sureness, day, any(byline.is_dated for byline in found))

    def name_before_date(self, dated: int, blocks: Sequence[int]) -> str | None:
        """Return the few words that stand just before a date, which are a name where no markup says so."""
        page, text = self.page, self.page.blocks[dated].text
        opening = page.outline.runs[page.blocks[dated].start]
        texts = [opening.strip(), text[: date_start(text)]]
        texts += [page.blocks[dated - 1].text] if dated - 1 in blocks else []
        names = (around_name().sub("", one) for one in texts if one != text)
        return next((name for name in names if PLAIN_NAME.fullmatch(name) and is_name(name)), None)

    def of(self, index: int) -> Byline:
        if index not in self.known:
            block = self.page.blocks[index]
            if len(block.text) > MAX_BYLINE_LENGTH or self.page.outline.flags[block.node] & Inside.CODE:
                return Byline()
            author, sureness = self.author_in(index)
            self.known[index] = Byline(author, sureness, *self.date_in(index))
        return self.known[index]

    def author_in(self, index: int) -> tuple[str | None, int]:
        outline, block = self.page.outline, self.page.blocks[index]
        author, best = None, NO_NAME
        for run in range(block.start, block.stop):
            if (sureness := self.sureness(outline.run_nodes[run])) > best:
                name = around_name().sub("", " ".join(outline.runs[run].split()))
                author, best = (name, sureness) if is_name(name) else (author, best)
        return author, best

    def sureness(self, node: int) -> int:
        page, outline = self.page, self.page.outline
        is_marked = outline.flags[node] & (Inside.EMPHASIS | Inside.HEADING) or outline.tags[node] == "cite"
        sureness = EMPHASISED if is_marked else NO_NAME
        for step in range(NAME_REACH):
            name = name_of(page, node)
            is_profile = outline.tags[node] == "a" and says("profile", page.attribute(node, "href"))
            is_small = outline.stops[node] - outline.starts[node] <= NAME_RUNS
            is_other = is_small and says("not_author", name) and not says("author", name)
            if is_other or outline.tags[node] == "time":
                return NO_NAME
            if is_profile or (says("author", name) and (is_small or is_marked)):
                return SURE
            if says("author", name) or (step < WEAK_REACH and says("weak_author", name)):
                sureness = LIKELY
            is_marked = is_marked or outline.tags[node] == "a"
            node = max(outline.parents[node], 0)
        return sureness

    def date_in(self, index: int) -> tuple[str | None, bool, bool]:
        page, block = self.page, self.page.blocks[index]
        text = block.text.lower()
        before = page.blocks[index - 1].text.lower() if index else ""
        joined = phrase_pattern("posts", "joined")
        is_other_day = joined.match(text) or joined.fullmatch(before.rstrip(": "))
        if is_other_day or says("not_posted", name_of(page, block.node)):
            return None, False, False
        holders = page.outline.run_nodes[block.start : block.stop]
        # A script may fill in an element that has only the attribute.
        nodes = range(min(holders), min(max(holders) + 2, min(holders) + MAX_NODES, len(page.outline.tags)))
        stated = (page.outline.attributes[node].get(key) for node in nodes for key in DATE_ATTRIBUTES)
        days = (find_date(one, self.language) for one in (*stated, block.text) if one)
        day = next(filter(None, days), None)
        is_relative = CLOCK.search(text) or (
            len(text) < RELATIVE_LENGTH and phrase_pattern("posts", "ago").search(text)
        )
        is_marked = any(page.outline.tags[node] == "time" for node in nodes)
        return day, bool(day or is_relative or is_marked), is_marked


def stated_author(page: Page, node: int) -> str | None:
    """Return the author that an attribute of a post's body, or of an element around it, names."""
    for holder in (node, *islice(page.ancestors(node), POST_REACH)):
        for key in AUTHOR_ATTRIBUTES:
            if is_name(name := page.attribute(holder, key).strip()):
                return name
    return None


@cache
def other_words() -> frozenset[str]:
    """Return the words that stand where a name might."""
    own = (
        word
        for key in ("actions", "not_names", "says", "comments", "joined")
        for word in phrases("posts", key)
    )
    return frozenset((*own, *phrases("metadata", "by"), *phrases("metadata", "posted")))


def is_name(text: str) -> bool:
    if not 1 < len(text) <= MAX_NAME_LENGTH:
        return False
    if text.lower().strip("0123456789() ") in other_words() or text.endswith(" ago"):
        return False
    return not (NO_NAME_FORM.fullmatch(text) or CLOCK.search(text) or find_date(text))
