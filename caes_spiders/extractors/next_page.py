"""The next page of a list, a thread or an article: every paging link is a candidate, ranked by a score."""

import re
from collections import defaultdict
from collections.abc import Iterator
from os.path import commonpath
from urllib.parse import urldefrag

from caes_spiders.analysis.ranking import Features, chances
from caes_spiders.data import phrase_pattern
from caes_spiders.page import Page
from caes_spiders.page.urls import site_of
from caes_spiders.profile import Profile

PAGE_NUMBER = re.compile(
    r"(?:pag(?:e|ed|ina|enum|e_?no)?|seite|strana|strona|stranka|[?&/_-]pg?)[-=/_]?(\d{1,5})(?!\d)",
    re.IGNORECASE,
)
OFFSET = re.compile(r"(?:start|offset|from|skip|\bst|\bo)=\d", re.IGNORECASE)
PAGER_NAME = re.compile(r"pagin|pager|paging|page-?n|pages|page-?link", re.IGNORECASE)
FORWARD, DOUBLE_FORWARD, BACKWARD = ">›→❯▶►⟩〉＞", ("»", ">>", "››", "≫"), "<‹←«❮◀"
CUES = (
    "head link",
    "rel",
    "word",
    "arrow",
    "double arrow",
    "named",
    "in pager",
    "backward",
    "end",
    "other",
    "after current",
    "digit",
)
HAS_LETTER = re.compile(r"[^\W\d]")
MAX_LABEL_LENGTH, MAX_CANDIDATES = 32, 200
LEAST_CHANCE = 0.45


def find_next_page(page: Page, profile: Profile) -> str | None:
    """Return the address of the page that continues this one."""
    candidates = link_features(page)
    odds = dict(zip(candidates, chances("next_page", list(candidates.values()), profile.models), strict=True))
    return next((url for url in odds if odds[url] >= LEAST_CHANCE and odds[url] == max(odds.values())), None)


def link_features(page: Page) -> dict[str, Features]:
    """Return what speaks for and against each address that a paging link leads to."""
    here = urldefrag(page.address or "").url
    cues: dict[str, set[str]] = defaultdict(set)
    if url := page.absolute(page.markup.links.get("next")):
        cues[url].add("head link")
    for node, found in paging_links(page)[-MAX_CANDIDATES:]:
        if url := page.absolute(page.attribute(node, "href").partition("#")[0]):
            cues[url] |= found
    current = page_number(here) or 1
    return {
        url: {
            "any": 1.0,
            **{cue: cue in found for cue in CUES},
            "numbered": page_number(url) is not None or OFFSET.search(url) is not None,
            "number follows": page_number(url) == current + 1,
            "number differs": page_number(url) not in (None, current + 1),
            "counts on": "after current" in found and page_number(url) == current + 1,
            "label follows": f"label {current + 1}" in found,
            "like this address": len(commonpath([url, here])) / (len(here) + 1),
            "same but numbers": without_numbers(url) == without_numbers(here),
        }
        for url, found in cues.items()
        if url != here and (page.site is None or site_of(url) == page.site)
    }


def likely_links(page: Page) -> Iterator[int]:
    """Yield the links that may have a cue. Most links have none, and this is quick to see."""
    outline, forward = page.outline, phrase_pattern("paging", "next")
    classes, last = outline.classes, len(outline.classes) - 1
    named = {name for name in set(classes) if "next" in name.lower()}
    for node in page.nodes("a"):
        start, stop = outline.starts[node], outline.stops[node]
        text = "".join(outline.runs[start:stop]).strip().lower() if stop - start < 4 else ""
        kin = (classes[node], classes[outline.parents[node]], classes[min(node + 1, last)]) if named else ()
        is_short = len(text) < 7 and not text.isalpha()
        if is_short or node in outline.named or not named.isdisjoint(kin) or forward.search(text):
            yield node


def paging_links(page: Page) -> list[tuple[int, set[str]]]:
    """Return the links that are worded, named or numbered as paging links are, each with its cues."""
    outline, links = page.outline, []
    forward, backward, ends, other = (
        phrase_pattern("paging", key) for key in ("next", "previous", "ends", "other")
    )
    for node in likely_links(page):
        text = page.text_of(node).lower() if outline.stops[node] - outline.starts[node] < 4 else ""
        element, parent = page.element(node), outline.parents[node]
        first_child = node + (outline.ends[node] > node + 1)
        names = f"{outline.classes[node]} {outline.classes[parent]} {outline.classes[first_child]}".lower()
        names += f" {element.get('id', '')} {element.get('rel', '')}".lower() if node in outline.named else ""
        if not HAS_LETTER.search(text):
            pictured = page.attribute(first_child, "alt")
            label = f"{text} {element.get('aria-label') or element.get('title') or pictured}".lower()
        else:
            label = text
        number = text.strip("[] ") if len(text) < 7 else ""
        cues: dict[str, object] = {
            "rel": "next" in element.get("rel", ""),
            "word": len(label) <= MAX_LABEL_LENGTH and forward.search(label),
            "arrow": 0 < len(text) < 2 and text in FORWARD,
            "double arrow": text in DOUBLE_FORWARD,
            "named": "next" in names,
            "digit": number.isdecimal(),
        }
        if any(cues.values()):
            around = " ".join(
                outline.classes[above][:100] for above, _ in zip(page.ancestors(node), range(4), strict=False)
            )
            cues |= {
                "in pager": PAGER_NAME.search(f"{names} {around}"),
                "backward": backward.search(label) or (text and text[0] in BACKWARD),
                "end": ends.match(label.strip("» ›>")) or "last" in names,
                "other": other.search(label) or len(text) > MAX_LABEL_LENGTH,
                "after current": number.isdecimal() and follows_current(page, node, int(number)),
                f"label {number}": number,
            }
            links.append((node, {cue for cue, holds in cues.items() if holds}))
    return links


def follows_current(page: Page, node: int, number: int) -> bool:
    """Tell whether the number before this link is the page's own: not a link, or marked as current."""
    outline = page.outline
    for run in range(outline.starts[node] - 1, max(outline.starts[node] - 4, -1), -1):
        if numbers := re.findall(r"\d{1,6}", outline.runs[run][-20:]):
            holder = outline.run_nodes[run]
            names = f"{outline.classes[holder]} {outline.classes[outline.parents[holder]]}".lower()
            is_link = (
                "a" in (outline.tags[holder], outline.tags[outline.parents[holder]])
                and page.attribute(holder, "href") != "#"
            )
            return int(numbers[-1]) == number - 1 and (
                not is_link or bool(re.search("current|active|selected", names))
            )
    return False


def page_number(url: str) -> int | None:
    numbers = PAGE_NUMBER.findall(url[:1000])
    return int(numbers[-1]) if numbers else None


def without_numbers(url: str) -> str:
    return re.sub(r"[\W\d_]|html?|php", "", PAGE_NUMBER.sub("", url[:1000]))
