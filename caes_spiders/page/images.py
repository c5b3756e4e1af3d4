"""The URL of a picture, wherever lazy loading has put it."""

import re
from collections.abc import Iterable, Iterator

from caes_spiders.page.document import Page
from caes_spiders.page.tags import Inside
from caes_spiders.text.data import phrase_pattern, phrases
from caes_spiders.text.stems import Stems

LAZY_ATTRIBUTES = ("data-src", "data-original", "data-lazy-src", "data-lazy", "data-image", "data-url")
SET_ATTRIBUTES = ("data-srcset", "srcset")
SET_MEMBER = re.compile(r"(?:^|,)\s*(\S{1,2000})\s+([\d.]{1,6})[wx]")
DECORATION_WORDS = phrase_pattern("decoration", "words").pattern
DECORATION = re.compile(rf"(?<![a-z])(?:{DECORATION_WORDS})(?![a-z])|gravatar|\.svg(?:\?|$)", re.IGNORECASE)
DECORATION_STEMS = Stems([*phrases("decoration", "words"), "gravatar", ".svg"])
# So much is read of a `srcset`, and of the end of a URL.
MAX_SET_LENGTH, FILE_NAME_LENGTH = 5000, 60
MAX_CHOICES = 4
# Pictures that declare fewer pixels than this, either way, are icons or trackers.
LEAST_SIZE = 48


def image_url(page: Page, node: int) -> str | None:
    """Return the URL of an `img` node's picture, or None for an icon, a tracker or a placeholder."""
    outline = page.outline
    attributes = outline.attributes[node]
    sizes = [(attributes.get(name) or "").removesuffix("px")[:6] for name in ("width", "height")]
    lazy = [source for source in map(attributes.get, LAZY_ATTRIBUTES) if source]
    if any(size.isdecimal() and (1 if lazy else -1) < int(size) < LEAST_SIZE for size in sizes):
        return None
    if outline.flags[node] & Inside.CONTROL and not lazy and "icon" in outline.classes[node]:
        return None
    for source in sources_of(page, node, lazy):
        if not source.startswith("data:") and not names_decoration(source) and (url := page.absolute(source)):
            return url
    return None


def names_decoration(url: str) -> bool:
    name = url[-FILE_NAME_LENGTH:]
    return DECORATION_STEMS.occur_in(name) and DECORATION.search(name) is not None


def sources_of(page: Page, node: int, lazy: list[str]) -> Iterator[str]:
    """Yield a picture's URLs, likeliest first. Most pictures' sets need never be read."""
    outline = page.outline
    yield from lazy
    if source := outline.attributes[node].get("src"):
        yield source
    yield from largest_in(outline.attributes[node].get(name) for name in SET_ATTRIBUTES)
    if outline.tags[holder := outline.parents[node]] == "picture":
        for choice in page.element(holder).select("source")[:MAX_CHOICES]:
            yield from largest_in(map(choice.get, SET_ATTRIBUTES))


def largest_in(sets: Iterable[str | None]) -> list[str]:
    """Return the largest picture of some `srcset`s or, where they give no sizes, the first."""
    written = [one[:MAX_SET_LENGTH] for one in sets if one and one.strip()]
    if members := [member for one in written for member in SET_MEMBER.findall(one)]:
        return [max(members, key=lambda member: (len(member[1]), member[1]))[0]]
    return [one.split()[0].rstrip(",") for one in written[:1]]
