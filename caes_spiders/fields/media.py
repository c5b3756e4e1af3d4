"""The pictures and videos of the main content."""

import re

from caes_spiders.classify.view import View
from caes_spiders.page import FURNITURE
from caes_spiders.page.images import image_url

PLAYER = re.compile(r"/embed/|//player\.|/player\b|/video|\.(?:mp4|webm|m3u8)\b", re.IGNORECASE)
MAX_MEDIA = 200
# A picture belongs to the content where a block beside it is at least this likely to.
LEAST_SCORE = 0.15


def find_images(view: View) -> list[str]:
    page = view.page
    urls = [image_url(page, node) for node in content_nodes(view, "img")]
    return distinct(urls) or distinct([page.absolute(page.declared.meta.get("og:image"))])


def find_videos(view: View) -> list[str]:
    page, sources = view.page, []
    for node in content_nodes(view, "video"):
        sources += [
            part.get("src") or part.get("data-src") for part in page.element(node).select("video, source")
        ]
    frames = (
        page.attribute(node, "data-src") or page.attribute(node, "src")
        for node in content_nodes(view, "iframe")
    )
    return distinct([page.absolute(source) for source in (*sources, *filter(PLAYER.search, frames))])


def content_nodes(view: View, tag: str) -> list[int]:
    """Return the pagelet's nodes with this tag that stand beside content, and not in its teasers."""
    page = view.page
    pagelet, scores, low = view.content.node, view.content.scores, page.measures.node_low
    outline = page.outline
    nodes = page.within(tag, pagelet, outline.ends[pagelet])[: 5 * MAX_MEDIA]
    return [
        node
        for node in nodes
        if not outline.flags[node] & FURNITURE
        and (not len(scores) or scores[max(low[node] - 2, 0) : low[node] + 2].max() >= LEAST_SCORE)
    ]


def distinct(urls: list[str | None]) -> list[str]:
    return list(dict.fromkeys(filter(None, urls)))[:MAX_MEDIA]
