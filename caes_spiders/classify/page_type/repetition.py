"""What repeats on a page: cards, posts or sections."""

from math import dist

import numpy as np

from caes_spiders.classify.page_type.cues import AFTER_HEADLINE, BEFORE_HEADLINE
from caes_spiders.classify.view import Reading
from caes_spiders.page import Inside, Page
from caes_spiders.page.declared import text_at
from caes_spiders.page.declared.own_product import LEAST_LIKENESS, likeness, words_of
from caes_spiders.page.measures import stretch_sums
from caes_spiders.scoring.predictors import Ints

# A card has at most this many blocks with a price, and this many in all.
MAX_CARD_PRICES, MAX_CARD_BLOCKS = 6, 60
LONG_LIST, MAX_DECLARED = 8, 3


def repetition_numbers(reading: Reading, cues: dict[str, Ints]) -> dict[str, float]:
    outline, measures = reading.page.outline, reading.page.measures
    priced = measures.node_sums(np.bincount(cues["price"], minlength=measures.count) > 0)
    runs: dict[tuple[int, str, str], list[int]] = {}
    is_line = (priced > 0) & (measures.node_sums(measures.share(Inside.LINK)) > 0)
    for node in np.flatnonzero((measures.node_high - measures.node_low > 1) | is_line).tolist():
        runs.setdefault((outline.depths[node], outline.tags[node], outline.classes[node][:12]), []).append(
            node
        )
    repeated = [run for run in runs.values() if len(run) > 1]
    return run_numbers(reading, repeated, cues) | card_numbers(reading, repeated, priced, cues)


def run_numbers(reading: Reading, runs: list[list[int]], cues: dict[str, Ints]) -> dict[str, float]:
    """How much of the content stands in the best run of like siblings, and what its records hold."""
    measures = reading.page.measures
    content = measures.lengths * reading.content.scores
    mass = measures.node_sums(content).tolist()

    def worth(run: list[int]) -> float:
        masses = list(map(mass.__getitem__, run))
        return float(sum(masses) - 2 * max(masses))

    best = max((run for run in runs if len(run) > 2), key=worth, default=[])
    masses = [mass[node] for node in best] or [0]
    total, mean = sum(masses), sum(masses) / len(masses)
    spans = low, high = measures.node_low[best], measures.node_high[best]
    links, headings = measures.share(Inside.LINK), measures.share(Inside.HEADING)
    holds = {"linked headings": (headings * links).nonzero()[0], "headings": headings.nonzero()[0]}
    holds |= {cue: cues[cue] for cue in ("price", "date", "reply")}
    holders = {name: found.searchsorted(high) > found.searchsorted(low) for name, found in holds.items()}
    return {
        "run records": len(best),
        "run share": 100 * total / (content.sum() + 1),
        "run links": 100 * stretch_sums(content * links, spans).sum() / (total + 1),
        "run record length": mean,
        "run spread": 10 * dist(masses, [mean] * len(masses)) / len(masses) ** 0.5 / (mean + 1),
        "run record blocks": (high - low).sum() / (len(best) + 1),
        **{f"run {name}": 100 * np.count_nonzero(one) / (len(best) + 1) for name, one in holders.items()},
    }


def card_numbers(
    reading: Reading, runs: list[list[int]], priced: Ints, cues: dict[str, Ints]
) -> dict[str, float]:
    """Whether priced cards are the page's subject, or suggestions that follow a price of its own."""
    page, measures, headline = reading.page, reading.page.measures, reading.headline.block
    is_small = (
        (priced > 0)
        & (priced <= MAX_CARD_PRICES)
        & (measures.node_high - measures.node_low <= MAX_CARD_BLOCKS)
    )
    holds_headline = (measures.node_low <= headline) & (headline < measures.node_high)
    small = np.flatnonzero(is_small & ~holds_headline).tolist()
    linked = {node for node in small if page.within("a", node, page.outline.ends[node])}
    lists = [cards for run in runs if len(cards := [node for node in run if node in linked]) > 2]
    largest = max(lists, key=len, default=[])
    in_cards = measures.covering([node for cards in lists for node in cards]) > 0
    first = headline + int(np.argmax(np.append(in_cards[headline:], True)))
    has_cards = first < measures.count
    loose = {
        cue: cues[cue][~in_cards[cues[cue]]] for cue in ("price", "buy", "stock", "code", "details", "sort")
    }
    ahead = {
        cue: found[(found >= headline - BEFORE_HEADLINE) & (found < first)] for cue, found in loose.items()
    }
    is_shown = bool((ahead["price"] < headline + AFTER_HEADLINE).any())
    # Above a long list, a price with no button or code may be a filter's, a basket's or an odd card's.
    is_stray = is_shown and len(largest) >= LONG_LIST and not (len(ahead["buy"]) or len(ahead["code"]))
    is_declared = declares_own_product(page)
    own = is_shown and (is_declared or not is_stray)
    content = measures.lengths * reading.content.scores
    return {
        "own price": 10 * own,
        "stray price": 10 * (is_shown and not own),
        "declares its own product": 10 * is_declared,
        "cards first": 10 * (has_cards and not (own or is_declared)),
        "cards after own price": 10 * (has_cards and own),
        "cards": len(largest),
        "cards share": 100 * content[in_cards].sum() / (content.sum() + 1),
        "content before cards": content[headline:first].sum() * has_cards,
        "buy in cards": len(cues["buy"]) - len(loose["buy"]),
        **{f"{cue} before cards": len(found) for cue, found in ahead.items()},
    }


def declares_own_product(page: Page) -> bool:
    """Tell whether the markup has a product that is named as the page is. A list's has no one price."""
    declared = page.declared
    return any(
        likeness(words_of(text_at(product, "name") or ""), declared.title_words) >= LEAST_LIKENESS
        and not any("lowPrice" in offer for offer in declared.parts(product, "offers"))
        for product in declared.of_type("ProductGroup", "Product")[:MAX_DECLARED]
    )
