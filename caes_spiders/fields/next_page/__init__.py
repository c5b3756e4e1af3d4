"""The next page of a list, a thread or an article: every paging link is a candidate, ranked by a score."""

import re
from collections import defaultdict
from urllib.parse import urldefrag

from caes_spiders.fields.candidates import Candidate, load_scorer
from caes_spiders.fields.next_page.continuation import url_features
from caes_spiders.fields.next_page.paging_links import paging_links
from caes_spiders.page import Page
from caes_spiders.schema.profile import Profile
from caes_spiders.text.paging import page_number
from caes_spiders.text.urls import site_of

MAX_LINKS = 200
FRONT_PAGE = re.compile(r"https?://[^/?]+/?")


def find_next_page(page: Page, profile: Profile) -> str | None:
    """Return the URL of the page that continues this one. Another post or product does not."""
    candidates = next_page_candidates(page)
    return load_scorer("next_page", profile.models).value("next_page", candidates) if candidates else None


def next_page_candidates(page: Page) -> list[Candidate]:
    """Return each URL that a paging link leads to, with what speaks for and against it."""
    here = urldefrag(page.known_url or "").url
    following = (page_number(here) or 1) + 1
    cues: dict[str, set[str]] = defaultdict(set)
    if url := page.absolute(page.declared.links.get("next")):
        cues[url].add("head link")
    for link in paging_links(page)[-MAX_LINKS:]:
        if url := page.absolute(page.attribute(link.node, "href").partition("#")[0]):
            cues[url] |= link.cues | ({"label follows"} if link.number == following else set())
    candidates = []
    for url, found in cues.items():
        if url != here and (page.site is None or site_of(url) == page.site):
            features = dict.fromkeys(found, 1.0) | url_features(url, here)
            if "after current" in found and "number follows" in features:
                features |= {"counts on": 1.0, "another id": 0.0}
            # Blogs list their newest posts first, so their themes call the link to older ones "previous".
            if "word" in found and "number follows" in features:
                features |= {"named previous": 0.0, "backward": 0.0}
            # Plug-ins give a blog's front page a "next" even where it is a fixed page, with no pager.
            if found == {"head link"} and FRONT_PAGE.fullmatch(here):
                features["unshown on a front page"] = 1.0
            candidates.append(Candidate("next_page", url, "link", features))
    return candidates
