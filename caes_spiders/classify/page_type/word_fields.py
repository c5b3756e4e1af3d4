"""A page's words by where they stand, hashed.

Users' corrections are stored as the tokens of `corrections.PROFILE_FIELDS`, so those fields never change.
"""

import re
from collections import Counter
from itertools import pairwise
from urllib.parse import unquote

import numpy as np

from caes_spiders.classify.view import Reading
from caes_spiders.page import Inside, Page
from caes_spiders.page.declared import types_of
from caes_spiders.page.tokens import buckets_of, distinct
from caes_spiders.schema.plain import plain_string
from caes_spiders.scoring.predictors import Ints
from caes_spiders.text.letters import words_in
from caes_spiders.text.words import words_of

FIELDS = (
    "names", "content names", "address", "title", "headings", "labels", "prose", "declared",
    "sequence", "near headline",
)  # fmt: skip
DIGITS = re.compile(r"\d\d*")  # with a plain digit first, the matcher skips to it
MAX_LABELS, MAX_HEADINGS, PROSE_LENGTH = 400, 60, 1500
# A block with this score counts as content here, though it may not be kept.
LIKELY_CONTENT = 0.3
BLOCK_SIZES = (25, 100, 300)
NEAR_BEFORE, NEAR_AFTER = 4, 12


def find_tokens(reading: Reading, heading: str, labels: dict[int, str]) -> dict[str, Ints]:
    page, content, text = reading.page, reading.content, reading.text or ""
    outline, measures = page.outline, page.measures
    in_content = measures.node_sums(content.scores > LIKELY_CONTENT) > 0
    headings = [
        page.blocks[i].text[:80] for i in content.kept if outline.flags[page.blocks[i].node] & Inside.HEADING
    ]
    outside_menus = measures.share(Inside.NAV) + measures.share(Inside.FOOTER) < 0.5
    shown = [labels[index] for index in outside_menus.nonzero()[0].tolist() if index in labels][:MAX_LABELS]
    title_words = words_of(DIGITS.sub(lambda number: "0" * len(number[0]), heading))
    near = range(reading.headline.block - NEAR_BEFORE, reading.headline.block + NEAR_AFTER)
    words = {
        "address": url_words(plain_string(page.url or "")),
        "title": [*title_words, *map(" ".join, zip(["", *title_words], title_words, strict=False))],
        "headings": words_of(DIGITS.sub("0", " ".join(headings[:MAX_HEADINGS]))),
        "labels": words_of(DIGITS.sub("0", " ".join(shown))),
        "prose": words_of(text[:PROSE_LENGTH]),
        "declared": list(map(plain_string, declared_words(page))),
        "sequence": sequence_words(reading),
        "near headline": words_of(DIGITS.sub("0", " ".join(labels.get(index, "") for index in near))),
    }
    names = {"names": page.name_tokens, "content names": page.name_tokens.among(in_content)}
    buckets = {field: np.sort(buckets_of(set(found))) for field, found in words.items()}
    buckets |= {field: distinct(found.buckets) for field, found in names.items()}
    return {field: buckets[field] for field in FIELDS}


def url_words(url: str) -> list[str]:
    """Return the words of a URL and the shapes of its steps. The site's own name says nothing."""
    if not (parts := re.match(r"https?://([^/?#]*)([^?#]*)\??([^#]*)", unquote(url[:500]).lower())):
        return []
    host, path, query = parts.groups()
    steps = [
        DIGITS.sub(lambda number: "0" * min(len(number[0]), 5), step) for step in path.split("/") if step
    ]
    last = words_in(steps[-1]) if steps else []
    return [
        f"steps {min(len(steps), 5)}",
        f"last words {min(len(last), 7)}",
        *(f"host {name}" for name in host.split(".")[:-2] if name.isalpha()),
        *(f"folder {step}" for step in steps[:-1]),
        *(f"end {word}" for word in last[-1:]),
        *(f"ask {name}" for name in re.findall(r"([a-z_]+)=", query)),
        *words_in(" ".join(steps)),
    ]


def declared_words(page: Page) -> list[str]:
    meta = page.declared.meta
    types = Counter(name for item in page.declared.items for name in types_of(item))
    return [
        *(f"{name} {'many' if count > 2 else 'few'}" for name, count in types.items()),
        *(
            name
            for name in meta
            if name.startswith(("article:", "product:", "og:price", "author", "twitter:label"))
        ),
        *(f"{name} {meta[name].lower()[:9]}" for name in ("og:type", "generator") if name in meta),
        *(relation for relation in page.declared.links if relation in ("next", "prev", "amphtml")),
    ]


def sequence_words(reading: Reading) -> list[str]:
    """Return the kinds of block that follow one another in the content: a tag, a size, a link or none."""
    measures, tags, kept = reading.page.measures, reading.page.outline.tags, reading.content.kept[:MAX_LABELS]
    sizes = np.searchsorted(BLOCK_SIZES, measures.lengths[kept]) + 4 * (
        measures.share(Inside.LINK)[kept] > 0.5
    )
    kinds = [
        f"{tags[node]}{size}"
        for node, size in zip(measures.nodes[kept].tolist(), sizes.tolist(), strict=True)
    ]
    return [plain_string(" ".join(pair)) for pair in set(pairwise(kinds))]
