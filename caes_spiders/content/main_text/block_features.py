"""What the block model sees. Training and prediction share these functions.

A page costs about as much as it has columns, so a new one must earn its place in cross-validation.
"""

from collections.abc import Set
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from caes_spiders.content.main_text.block_groups import Groups, find_groups
from caes_spiders.content.main_text.block_tokens import Tokens, find_tokens, hashed_words
from caes_spiders.content.main_text.consent import consent_blocks
from caes_spiders.content.main_text.outward_links import links_outward
from caes_spiders.content.main_text.surroundings import KIN, Columns, Surroundings
from caes_spiders.content.main_text.teasers import teaser_columns
from caes_spiders.content.writing.notation import Notation
from caes_spiders.page import Inside, Page
from caes_spiders.page.numbering import Numbering, as_array
from caes_spiders.scoring.predictors import Floats

FLAGS = (
    "link", "hidden", "emphasis", "heading", "h1", "nav", "header", "footer", "aside", "main", "article",
    "form", "control", "list", "table", "pre", "figure", "paragraph", "code",
)  # fmt: skip
TAG_ORDER = (
    "h1", "h2", "h3", "h4", "h5", "p", "pre", "blockquote", "dd", "dt", "li", "td", "th", "div", "figcaption",
)  # fmt: skip
TAG_NUMBERS = {tag: number for number, tag in enumerate(TAG_ORDER)}
# Shorter blocks are labels and links rather than prose; a longer link is a teaser, a shorter amount a price.
PROSE_LENGTH, TEASER_LENGTH, PRICE_LENGTH = 80, 30, 40
# What each block takes from the prose of the node that holds it, so that a menu weighs against the node.
BLOCK_COST = 10
TITLE_LENGTH, SHORT_WORD = 300, 3
UPS = ("up 1", "up 2", "up 3", "up 4")


@dataclass(frozen=True)
class Description:
    """All that the model needs to know of a page's blocks."""

    columns: Columns
    tokens: dict[str, Tokens]
    surroundings: Surroundings
    is_consent: NDArray[np.bool_]
    groups: Groups


def describe(notation: Notation, white_list: Set[str] = frozenset()) -> Description:
    page = notation.page
    is_consent = consent_blocks(page)
    # A long declaration of cookies must not pass for the page's prose.
    lengths = np.where(is_consent, 1, page.measures.lengths)
    surroundings, tokens = Surroundings(page, lengths), find_tokens(page)
    own = own_columns(page, lengths) | echo_columns(page)
    own["outward"] = links_outward(page, white_list)
    groups = find_groups(notation)
    own |= groups.columns | teaser_columns(page)
    columns = own | place_columns(own, surroundings) | page_columns(page, own)
    columns |= company_columns(page, own, tokens["words"], surroundings)
    return Description(columns, tokens, surroundings, is_consent, groups)


def own_columns(page: Page, lengths: NDArray[Any]) -> Columns:
    """What a block is by itself."""
    measures, tags = page.measures, page.block_tags
    columns: Columns = {f"in {name}": measures.share(getattr(Inside, name.upper())) for name in FLAGS}
    unlinked = lengths * (1 - columns["in link"])
    return columns | {
        "length": lengths,
        "prose": np.where(unlinked > PROSE_LENGTH, unlinked, 0),
        "capital share": measures.kinds["capital"] / measures.characters,
        "bar share": measures.kinds["bar"] / measures.characters,
        "stops": measures.kinds["stop"],
        "commas": measures.kinds["comma"],
        "last character": measures.last_kinds,
        "tag": as_array([TAG_NUMBERS.get(tag, -1) for tag in tags.distinct]).take(tags.numbers),
        "depth": as_array(page.outline.depths).take(measures.nodes),
        "articles": measures.covering(page.nodes("article")),
        "teaser": (columns["in link"] > 0.5) & ((lengths > TEASER_LENGTH) | (columns["in heading"] > 0.5)),
    }


def echo_columns(page: Page) -> Columns:
    """Where else a block's text stands: in other blocks, or in the title."""
    texts = Numbering(page.measures.texts)
    title = f"{page.declared.title[:TITLE_LENGTH]} {page.declared.meta.get('og:title', '')[:TITLE_LENGTH]}"
    in_title = np.fromiter(map(title.__contains__, texts.distinct), bool).take(texts.numbers)
    return {
        "repeats": np.bincount(texts.numbers).take(texts.numbers),
        "in title": in_title * page.measures.characters / len(title),
    }


def place_columns(own: Columns, surroundings: Surroundings) -> Columns:
    """Where a block stands on the page."""
    lengths, prose = own["length"], own["prose"]
    index = np.arange(len(lengths))
    headline = int(
        np.argmax(own["in title"] + own["in h1"] / 2 - 0.4 * own["in link"] - own["in hidden"] / 4)
    )
    prose_before = (prose.cumsum() - prose) / (prose.sum() + 1)
    return {
        "text before": lengths.cumsum() / lengths.sum(),
        "prose before": prose_before,
        "from headline": index - headline,
        "prose from headline": prose_before - prose_before[headline],
        "up from headline": surroundings.steps_up(headline),
        "articles from headline": own["articles"] - own["articles"][headline],
        "up from prose": surroundings.steps_up(middle_of(prose)),
        "depth from prose": own["depth"] - own["depth"] @ prose / (prose.sum() + 1),
        "peers": surroundings.peers,
        **surroundings.around_best("core", prose - lengths * own["in link"] - BLOCK_COST),
    }


def company_columns(page: Page, own: Columns, openings: Tokens, surroundings: Surroundings) -> Columns:
    """What a block stands among."""
    fields = page.nodes("input") + page.nodes("select") + page.nodes("textarea")
    return {
        **surroundings.counts("up 1", "up 4", "section", *KIN),
        **surroundings.per_block("length", own["length"], "up 3", "up 6", "section", *KIN),
        **surroundings.shares("prose", own["prose"], *UPS, "up 6", "section", *KIN),
        **surroundings.per_letter("link", own["in link"], "up 1", "up 2", "up 4", "section", "same path"),
        **surroundings.per_block("teasers", own["teaser"], "up 1", "up 3"),
        **surroundings.per_block("images", standing_before(page, page.nodes("img")), "up 1", "up 3"),
        **surroundings.per_block("fields", standing_before(page, fields), "up 3"),
        **surroundings.per_block("controls", own["in control"], "up 3"),
        **surroundings.per_block("money", page.measures.kinds["money"], "up 3", "up 6"),
        **surroundings.per_block("headings", own["in heading"], "up 4"),
        **surroundings.per_block("repeats", own["repeats"], "up 3"),
        **surroundings.per_block("title words", title_words(page, openings), "up 3"),
    }


def standing_before(page: Page, nodes: list[int]) -> NDArray[Any]:
    """Count nodes that have no text with the block that follows them."""
    count = page.measures.count
    return np.bincount(np.minimum(page.measures.node_low[nodes], count - 1), minlength=count)


def title_words(page: Page, openings: Tokens) -> NDArray[Any]:
    """Return how many words of the page's title each block opens with."""
    words = [word for word in page.declared.title[:TITLE_LENGTH].split() if len(word) > SHORT_WORD]
    wanted = hashed_words([" ".join(words)], TITLE_LENGTH)[0].astype(np.int32)
    is_wanted = (openings.buckets.astype(np.int32) == wanted[:, None]).any(axis=0)
    return np.bincount(openings.groups[is_wanted], minlength=len(openings.low))


def middle_of(masses: NDArray[Any]) -> int:
    """Return the block that has half of a mass before it."""
    running = masses.cumsum()
    return int(running.searchsorted(running[-1] / 2))


def page_columns(page: Page, own: Columns) -> Columns:
    """What kind of page the block is on, as that decides whether links and short texts are content."""
    lengths = own["length"]
    shares = lengths / lengths.sum()
    values = {
        "page blocks": len(lengths),
        "page prose": own["prose"].sum(),
        "page prices": np.mean((page.measures.kinds["money"] > 0) & (lengths < PRICE_LENGTH)),
        "page declares article": "article" in page.declared.meta.get("og:type", ""),
        **{
            f"page {name}": own[name] @ shares
            for name in ("in link", "in main", "in article", "in code", "teaser")
        },
    }
    return {name: np.array([value]) for name, value in values.items()}


def token_columns(description: Description, scores: dict[str, Floats]) -> Columns:
    """What the linear models make of each block's tokens, and of those around it."""
    surroundings = description.surroundings
    markup = scores["own"] + scores["around"]
    nearby = ("before 1", "before 4", "after 1", "heading", "section")
    return {
        **{f"{name} score": score for name, score in scores.items()},
        "markup score": markup,
        "around below best": scores["around"] - scores["around"].max(),
        **surroundings.per_block("markup", markup, *nearby, "up 2", "up 4", "same path"),
        **surroundings.per_letter(
            "words", scores["words"], "up 1", "up 3", "up 6", "after 15", "heading", "section", *KIN
        ),
    }


def second_pass_columns(description: Description, first: Floats) -> Columns:
    """What a first pass made of each block and of those around it."""
    surroundings, own = description.surroundings, description.columns
    lengths = surroundings.lengths
    mass = first * lengths
    total, centre, noise = mass.sum() + 1, middle_of(mass * first), (1 - first) ** 2
    nearby = ("before 1", "before 4", "after 1", "after 4", "after 15", "heading", "section")
    values = {
        "page content": total,
        "page certainty": mass @ first / total,
        "page content share": total / lengths.sum(),
        "content in link": mass @ own["in link"] / total,
        "content headings": first @ own["in heading"],
        "content prose": mass @ (own["prose"] > 0) / total,
        "content block length": total / (first.sum() + 1),
    }
    return {
        "first": first,
        "first below best": first - first.max(),
        "content after": 1 - mass.cumsum() / total,
        "noise from centre": sums_from(centre, noise),
        "noise length from centre": sums_from(centre, noise * lengths) / total,
        "depth from centre": own["depth"] - own["depth"][centre],
        "enclosed": np.minimum(np.maximum.accumulate(first), np.maximum.accumulate(first[::-1])[::-1]),
        **description.groups.verdicts(first, lengths),
        **surroundings.per_block("kept", first, "up 1", "up 3", "section"),
        **{name: np.array([value]) for name, value in values.items()},
        **surroundings.around_best("pagelet", (first - 0.5) * lengths),
        **surroundings.per_letter("first", first, *UPS, *nearby, *KIN),
        **surroundings.shares("content", mass, "up 1", "up 2", "up 4", "same look"),
    }


def sums_from(start: int, values: NDArray[Any]) -> NDArray[Any]:
    """Return, for each block, the sum of a value from one block out to it."""
    return np.concatenate((values[start::-1].cumsum()[:0:-1], values[start:].cumsum()))
