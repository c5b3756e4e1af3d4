"""The links that are worded, named or numbered as paging links are."""

import re
from itertools import islice
from typing import NamedTuple

from caes_spiders.page import Page
from caes_spiders.page.outline import short_texts
from caes_spiders.text.data import markup_pattern, phrase_pattern
from caes_spiders.text.stems import Stems, holding, phrase_stems

NEXT_NAME = Stems(["next"])
PAGER_NAME = markup_pattern("markup_words", "pager")
NEIGHBOUR_NAME = markup_pattern("markup_words", "neighbour")
BOTH_WAYS = markup_pattern("markup_words", "both_ways")
CURRENT_NAME = markup_pattern("markup_words", "current")
FORWARD, DOUBLE_FORWARD, BACKWARD = ">›→❯▶►⟩〉＞", ("»", ">>", "››", "≫"), "<‹←«❮◀"
HAS_LETTER = re.compile(r"[^\W\d]")
# A paging link has few text runs and a short label, and a page's number is shorter still.
MAX_RUNS, MAX_LABEL_LENGTH, MAX_NUMBER_LENGTH = 3, 32, 6
PAGER_LEVELS = 4


class PagingLink(NamedTuple):
    node: int
    cues: set[str]
    number: int | None
    """The number that it shows."""


def paging_links(page: Page) -> list[PagingLink]:
    return [link for node in likely_links(page) if (link := paging_link(page, node))]


def likely_links(page: Page) -> list[int]:
    """Return the links that may have a cue. Most links have none, and this is quick to see."""
    outline, links, last = page.outline, page.nodes("a"), len(page.outline.tags) - 1
    texts = short_texts(outline, links, MAX_RUNS)
    pairs = zip(links, texts, strict=True)
    likely = {node for node, text in pairs if 0 < len(text) <= MAX_NUMBER_LENGTH and not text.isalpha()}
    for name in ("id", "rel"):
        likely.update(node for node in holding(NEXT_NAME, page.values_of(name)) if outline.tags[node] == "a")
    if named := set(page.class_names.holding(NEXT_NAME)):
        likely.update(
            node for node in links if node in named or node + 1 in named or outline.parents[node] in named
        )
    labels = [
        text
        or page.attribute(node, "aria-label")
        or page.attribute(node, "title")
        or page.attribute(min(node + 1, last), "alt")
        for node, text in zip(links, texts, strict=True)
    ]
    for place in phrase_stems("paging", "next").holders(labels):
        if len(labels[place]) <= MAX_LABEL_LENGTH and phrase_pattern("paging", "next").search(
            labels[place].lower()
        ):
            likely.add(links[place])
    return sorted(likely)


def paging_link(page: Page, node: int) -> PagingLink | None:
    outline, attributes = page.outline, page.attributes(node)
    text = page.text_of(node).lower() if outline.stops[node] - outline.starts[node] <= MAX_RUNS else ""
    first_child = node + (outline.ends[node] > node + 1)
    classes = " ".join(outline.classes[one] for one in (node, outline.parents[node], first_child))
    names = BOTH_WAYS.sub("", f"{classes} {attributes.get('id', '')} {attributes.get('rel', '')}".lower())
    label = text
    if not HAS_LETTER.search(text):
        called = attributes.get("aria-label") or attributes.get("title") or page.attribute(first_child, "alt")
        label = f"{text} {called}".lower()
    digits = text.strip("[] ")
    number = int(digits) if digits.isdecimal() and len(text) <= MAX_NUMBER_LENGTH else None
    cues: dict[str, object] = {
        "rel": "next" in attributes.get("rel", ""),
        "word": len(label) <= MAX_LABEL_LENGTH and phrase_pattern("paging", "next").search(label),
        "arrow": len(text) == 1 and text in FORWARD,
        "double arrow": text in DOUBLE_FORWARD,
        "named": "next" in names and not (number and "prev" in names),
        "digit": number is not None,
    }
    if not any(cues.values()):
        return None
    around = " ".join(outline.classes[above][:100] for above in islice(page.ancestors(node), PAGER_LEVELS))
    cues |= {
        "in pager": PAGER_NAME.search(f"{names} {around}"),
        "named previous": "prev" in names and "next" not in names,
        "named neighbour": NEIGHBOUR_NAME.search(f"{names} {around}"),
        "backward": phrase_pattern("paging", "previous").search(label) or (text and text[0] in BACKWARD),
        "end": phrase_pattern("paging", "ends").match(label.strip("» ›>")) or "last" in names,
        "other": names_one_other(label) or len(text) > MAX_LABEL_LENGTH,
        "after current": number is not None and follows_current(page, node, number),
    }
    cues["word"] = cues["word"] and not cues["other"]
    return PagingLink(node, {cue for cue, holds in cues.items() if holds}, number)


def names_one_other(label: str) -> bool:
    """Tell "Next post" from "Older posts"."""
    other = phrase_pattern("paging", "other").search(label)
    return other is not None and not label.startswith("s", other.end())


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
            return int(numbers[-1]) == number - 1 and (not is_link or bool(CURRENT_NAME.search(names)))
    return False
