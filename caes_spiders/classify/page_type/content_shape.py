"""The size and make-up of a page's main content, and of its links."""

import re
from statistics import median

import numpy as np

from caes_spiders.classify.page_type.cues import LABEL_LENGTH
from caes_spiders.classify.view import Reading
from caes_spiders.page import Inside

CONTENT_FLAGS = {
    "link": Inside.LINK, "heading": Inside.HEADING, "list": Inside.LIST, "table": Inside.TABLE,
    "code": Inside.CODE, "paragraph": Inside.PARAGRAPH, "article": Inside.ARTICLE, "quote": Inside.QUOTE,
}  # fmt: skip
WAYS = ("within", "below", "beside")
ORIGIN = re.compile(r"(?:https?:)?//[^/]*")


def content_numbers(reading: Reading) -> dict[str, float]:
    """The size and make-up of the main content and its pagelet."""
    page, content = reading.page, reading.content
    measures, pagelet = page.measures, content.node
    kept = np.array(content.kept, dtype=np.intp)
    lengths = measures.lengths[kept]
    total = float(lengths.sum()) + 1
    shares = (lengths @ measures.inside[kept]).tolist()
    pagelet_blocks = page.blocks_of(pagelet)
    return {
        "content length": total,
        "content blocks": len(kept),
        "content share": 100 * total / (measures.lengths.sum() + 1),
        "content doubt": 100 - 100 * (content.scores[kept] @ lengths) / total,
        "content prose": 100 * lengths[lengths > 200].sum() / total,
        "content labels": 100 * lengths[lengths < LABEL_LENGTH].sum() / total,
        "content density": 100 * len(kept) / (len(pagelet_blocks) + 1),
        "longest block": lengths.max(initial=0),
        "median block": median(lengths.tolist()) if len(kept) else 0,
        **{
            f"content {name}": 100 * shares[flag.bit_length() - 1] / total
            for name, flag in CONTENT_FLAGS.items()
        },
        **{
            f"content {kind}": 1000 * measures.kinds[kind][kept].sum() / total
            for kind in ("digit", "capital", "stop", "money")
        },
        **{
            f"pagelet {tag}": len(page.within(tag, pagelet, page.outline.ends[pagelet]))
            for tag in ("a", "img", "button", "input", "select", "time", "h2", "h3", "article", "pre")
        },
    }


def link_numbers(reading: Reading) -> dict[str, float]:
    """Where links lead: down from the page as an index's do, beside it as a manual's do, or within it."""
    page, node = reading.page, reading.content.node
    own = ORIGIN.sub("", page.known_url or "", 1).partition("?")[0].rstrip("/")
    below, beside = f"{own}/", f"{own.rpartition('/')[0]}/"
    telling = ("#", ".", *[below] * bool(own), *[beside] * (len(beside) > 1))
    counts = dict.fromkeys((f"links {way}{place}" for way in WAYS for place in ("", " in pagelet")), 0.0)
    for link, href in page.measures.links:
        path = href[href.find("/", len("https://")) :] if href.startswith("http") else href
        if not path.startswith(telling):
            continue
        if path.startswith("#"):
            way = "within"
        elif own and path.startswith(below):
            way = "below"
        else:
            way = "beside"
        counts[f"links {way} in pagelet" if node <= link < page.outline.ends[node] else f"links {way}"] += 1
    return counts
