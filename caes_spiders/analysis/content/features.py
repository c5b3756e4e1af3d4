"""What the block model sees. Training and prediction share these functions."""

from collections import Counter
from collections.abc import Set
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from caes_spiders.analysis.content.links import links_outward
from caes_spiders.analysis.content.surroundings import Columns, Surroundings, find_surroundings
from caes_spiders.analysis.content.tokens import WORD, Tokens, find_tokens
from caes_spiders.analysis.predictors import Floats
from caes_spiders.page import Inside, Page
from caes_spiders.page.tokens import buckets_of

FLAGS = {name.lower(): flag for name, flag in vars(Inside).items() if name.isupper() and name != "COUNT"}
TAG_ORDER = (
    "h1",
    "h2",
    "h3",
    "h4",
    "h5",
    "p",
    "pre",
    "blockquote",
    "dd",
    "dt",
    "li",
    "td",
    "th",
    "div",
    "figcaption",
)
TAG_NUMBERS = {tag: number for number, tag in enumerate(TAG_ORDER)}
# Shorter blocks are labels and links rather than prose.
PROSE_LENGTH = 80


@dataclass(frozen=True)
class Description:
    """All that the model needs to know of a page's blocks."""

    columns: Columns
    tokens: dict[str, Tokens]
    surroundings: Surroundings


def describe(page: Page, white_list: Set[str] = frozenset()) -> Description:
    surroundings = find_surroundings(page)
    columns = own_columns(page, white_list) | echo_columns(page)
    tokens = find_tokens(page)
    columns["title words"] = title_words(page, tokens["words"])
    columns |= place_columns(columns, surroundings) | page_columns(columns) | surroundings.peers
    columns = {name: column.astype(np.float32) for name, column in columns.items()}
    return Description(columns, tokens, surroundings)


def own_columns(page: Page, white_list: Set[str]) -> Columns:
    """What a block is by itself."""
    measures, outline = page.measures, page.outline
    unlinked = measures.lengths * (1 - measures.share(Inside.LINK))
    columns: Columns = {f"in {name}": measures.share(flag) for name, flag in FLAGS.items()}
    columns |= {
        f"{kind} share": measures.kinds[kind] / measures.characters for kind in ("digit", "capital", "bar")
    }
    columns |= {f"{kind} count": measures.kinds[kind] for kind in ("stop", "comma", "money")}
    fields = page.nodes("input") + page.nodes("select") + page.nodes("textarea")
    return columns | {
        "length": measures.lengths,
        "word length": measures.lengths / measures.words,
        "last character": measures.last_kinds,
        "prose": np.where(unlinked > PROSE_LENGTH, unlinked, 0),
        "runs": np.diff(measures.first_runs, append=len(outline.runs)),
        "tag": np.array([TAG_NUMBERS.get(outline.tags[block.node], -1) for block in page.blocks]),
        "depth": np.array(outline.depths)[measures.nodes],
        "links": measures.covering([node for node, _ in measures.links]),
        "anchors": measures.covering([node for node, address in measures.links if address[:1] in "#"]),
        "outward": links_outward(page, white_list),
        "images": standing_before(page, page.nodes("img")),
        "icons": standing_before(page, page.nodes("svg")),
        "fields": standing_before(page, fields),
        "times": measures.covering(page.nodes("time")),
    }


def standing_before(page: Page, nodes: list[int]) -> NDArray[Any]:
    """Count nodes that have no text with the block that follows them."""
    count = page.measures.count
    return np.bincount(np.minimum(page.measures.node_low[nodes], count - 1), minlength=count)


def echo_columns(page: Page) -> Columns:
    """Where else a block's text stands: in other blocks, the title or the description."""
    texts = [block.text for block in page.blocks]
    repeats = Counter(texts)
    first = {text: index for index, text in reversed(list(enumerate(texts)))}
    meta = page.markup.meta
    title = f"{page.markup.title[:300]} {meta.get('og:title', '')[:300]}"
    description = f"{meta.get('description', '')[:1000]} {meta.get('og:description', '')[:1000]}"
    return {
        "repeats": np.array([repeats[text] for text in texts]),
        "repeated": np.array([first[text] for text in texts]) < np.arange(len(texts)),
        "in title": np.array([len(text) * (text in title) for text in texts]) / len(title),
        "in description": np.array([len(text) > 25 and text[:40] in description for text in texts]),
    }


def title_words(page: Page, openings: Tokens) -> NDArray[Any]:
    """Return how many words of the page's title each block opens with."""
    wanted = buckets_of(word for word in WORD.findall(page.markup.title[:200].lower()) if len(word) > 3)
    blocks = np.repeat(openings.low, openings.sizes)
    return np.bincount(blocks[np.isin(openings.buckets, wanted)], minlength=len(openings.low))


def place_columns(own: Columns, surroundings: Surroundings) -> Columns:
    """Where a block stands, and among what."""
    lengths, prose = surroundings.lengths, own["prose"]
    index, ones = np.arange(len(lengths)), np.ones(len(lengths))
    # The headline is chosen with this model's scores, so the block most like the title stands in for it.
    titled = int(
        np.argmax(own["in title"] + 0.5 * own["in h1"] - 0.4 * own["in link"] - own["in hidden"] / 4)
    )
    prose_before = (np.cumsum(prose) - prose) / (prose.sum() + 1)
    kinds = ("up 1", "up 2", "up 3", "up 4", "up 6", "section", "same path", "same look")
    sizes, masses = surroundings.sums(ones, kinds), surroundings.sums(prose, kinds)
    columns = {
        "position": index / len(index),
        "text before": np.cumsum(lengths) / lengths.sum(),
        "prose before": prose_before,
        "from headline": index - titled,
        "prose from headline": prose_before - prose_before[titled],
        "depth from prose": own["depth"] - own["depth"] @ prose / (prose.sum() + 1),
    }
    columns |= around_span("core", surroundings.best_span(prose - lengths * own["in link"] - 10), len(index))
    columns |= surroundings.means("link", own["in link"], lengths) | surroundings.means(
        "length", lengths, ones
    )
    for where in kinds:
        columns |= {f"blocks {where}": sizes[where], f"prose {where}": masses[where] / (prose.sum() + 1)}
    for where in ("up 1", "up 2", "up 4"):
        low, high = surroundings.stretches[where]
        columns[f"place {where}"] = (index - low) / (high - low)
        columns[f"headline {where}"] = (low <= titled) & (titled < high)
    for name in (
        "images",
        "fields",
        "money count",
        "in heading",
        "repeats",
        "in description",
        "outward",
        "title words",
    ):
        sums = surroundings.sums(own[name], ("up 1", "up 3"))
        columns |= {f"{name} {where}": sums[where] / sizes[where] for where in sums}
    return columns


def around_span(name: str, span: tuple[int, int], count: int) -> Columns:
    index, (low, high) = np.arange(count), span
    return {
        f"into {name}": (index - low) / (high - low),
        f"past {name}": np.maximum(low - index, index + 1 - high),
    }


def page_columns(own: Columns) -> Columns:
    """What kind of page the block is on, as that decides whether links and short texts are content."""
    lengths = own["length"]
    values = {
        "page blocks": len(lengths),
        "page prose": own["prose"].sum(),
        "page prose share": own["prose"].sum() / lengths.sum(),
        "page prices": np.mean((own["money count"] > 0) & (lengths < 40)),
        "page times": own["times"].sum(),
        **{
            f"page {name}": own[name] @ lengths / lengths.sum()
            for name in ("in link", "in main", "in article")
        },
    }
    return {name: np.full(len(lengths), value) for name, value in values.items()}


def token_columns(description: Description, scores: dict[str, Floats]) -> Columns:
    """What the linear models make of each block's tokens, and of those around it."""
    surroundings = description.surroundings
    weights = np.sqrt(surroundings.lengths)
    markup = scores["own"] + scores["around"]
    return {
        **{f"{name} score": score for name, score in scores.items()},
        "markup score": markup,
        "markup above page": markup - markup @ surroundings.lengths / surroundings.lengths.sum(),
        "around below best": scores["around"] - scores["around"].max(),
        **surroundings.means("markup", markup, weights),
        **surroundings.means("words", scores["words"], weights),
    }


def second_pass_columns(description: Description, first: Floats) -> Columns:
    """What a first pass made of each block and of those around it."""
    surroundings = description.surroundings
    lengths = surroundings.lengths
    mass = first * lengths
    total = mass.sum() + 1
    masses = surroundings.sums(mass, ("up 1", "up 2", "up 3", "up 4", "same path"))
    return {
        "first": first,
        "first below best": first - first.max(),
        "content before": (np.cumsum(mass) - mass) / total,
        "content after": 1 - np.cumsum(mass) / total,
        "page content": np.full(len(first), total),
        "page certainty": np.full(len(first), mass @ first / total),
        **around_span("pagelet", surroundings.best_span((first - 0.5) * lengths), len(first)),
        **surroundings.means("first", first, lengths),
        **{f"content {where}": masses[where] / total for where in masses},
    }
