"""Fit the scorers of a page's main list: its region, and each card's title, prices and stock."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any, TypeAlias

from caes_spiders.classify.view import Reading
from caes_spiders.fields.records.cards.card import Card, cards_of
from caes_spiders.fields.records.cards.prices import former_candidates, price_candidates
from caes_spiders.fields.records.cards.stock import stock_candidates
from caes_spiders.fields.records.cards.titles import Title, title_candidates, title_in, title_nodes
from caes_spiders.fields.records.ranking import region_candidates
from caes_spiders.fields.records.regions import Region
from caes_spiders.page import Page
from caes_spiders.page.money import Price, find_prices
from caes_spiders.training.candidates import Choice, fit_weights, save_scorer
from caes_spiders.training.composed import composed_examples
from caes_spiders.training.composed_lists import composed_lists
from caes_spiders.training.corpus import Corpus, Example
from caes_spiders.training.readings import located
from caes_spiders.training.scores import LIKE_TITLES, f1, one_to_one, records_f1, same_amount, words, words_f1

Taught: TypeAlias = Iterator[tuple[str, Choice]]

PRIORS: dict[str, dict[str, float]] = {
    "region": {
        "any": 5, "priced": 2, "pictured": 1, "content": 2, "furniture": -2, "rows of another": -2,
        "largest grid": 2, "alternates": -2, "drawn": 12,
    },
    "title": {
        "any": 5, "in heading": 2, "in link": 1.5, "named name": 1.5, "around name": 1, "length": 1,
        "like label": 2, "like address": 2, "repeats": -4, "runs before": -1, "too long": -1, "hidden": -2,
        "named sku": -2, "named brand": -2, "named description": -1, "holds a price": -2, "stock notice": -3,
        "in control": -2, "coverage": 1,
    },
    "price": {
        "any": 2, "old": -3, "aside": -4, "is net": -2, "first plain": 1, "named price": 1, "in title": -2,
        "text around": -2, "has a gross one": -3, "no plain one": 2,
        "reduced": -3, "only a former one": -8, "among words": -1, "hidden": -1,
    },
    "regular_price": {
        "any": -2, "old": 4, "struck": 1, "aside": -4, "ends a range": -3, "current is net": -2,
    },
    "availability": {
        "any": 1, "notice": 1, "class": 3, "microdata": 4, "gone": 1, "gone in every card": -3,
        "hidden": -6, "disabled": -4, "of an option": -5,
    },
}  # fmt: skip
PENALTIES = {"region": 1.5, "title": 2.0, "price": 1.0, "regular_price": 1.0, "availability": 2.0}
# Candidates this close to a page's best one are right too. A page whose best is poor teaches nothing.
MARGIN, LEAST_BEST = 0.04, 0.6
# The cards of one page teach as much together as this many single choices, and a composed page this share.
CARDS_WORTH, COMPOSED_WORTH = 3, 0.3
# A record holds a labelled card if it has this share of the name's words.
HELD_WORDS = 0.8
# On a product page, this many text runs from the headline on are read as a card.
OFFER_RUNS = 30


def train(corpus: Corpus, folder: Path) -> None:
    plain_lists = [
        *corpus.examples("records"),
        *(e for e in composed_examples(corpus) if e.labels["records"]),
    ]
    choices: dict[str, list[Choice]] = defaultdict(list)
    for examples, choices_of in (
        (plain_lists, list_choices),
        ([*corpus.examples("shop_lists"), *composed_lists(corpus)], shop_list_choices),
        ([e for e in corpus.examples("shops") if e.labels.get("where") == "text"], offer_choices),
    ):
        for example in examples:
            for field, choice in choices_of(example, located(example, folder)):
                choices[field].append(choice)
    weights = {field: fit_weights(choices[field], PRIORS[field], PENALTIES[field]) for field in PRIORS}
    save_scorer("records", weights, folder)


def near_best(scores: Sequence[float]) -> list[bool] | None:
    best = max(scores, default=0)
    return [score >= best - MARGIN for score in scores] if best >= LEAST_BEST else None


def texts_of(page: Page, region: Region) -> list[str]:
    return ["".join(page.outline.runs[run] for run in page.runs_of(*span)) for span in region.spans]


def list_choices(example: Example, reading: Reading) -> Taught:
    regions = region_candidates(reading)
    scores = [records_f1(texts_of(reading.page, one), example.labels["records"]) for one in regions.values()]
    if right := near_best(scores):
        yield "region", Choice.among(list(regions), right, example.group)


def shop_list_choices(example: Example, reading: Reading) -> Taught:
    page, rows, regions = reading.page, example.labels["records"], region_candidates(reading)
    matches = [rows_held(texts_of(page, region), rows) for region in regions.values()]
    scores = [
        f1(len(held), len(one.spans), len(rows)) for held, one in zip(matches, regions.values(), strict=True)
    ]
    if not (right := near_best(scores)):
        return
    yield "region", Choice.among(list(regions), right, example.group)
    best = scores.index(max(scores))
    cards = cards_of(page, list(regions.values())[best].spans)
    yield from card_choices(example, page, cards, {place: rows[row] for place, row in matches[best].items()})


def rows_held(texts: list[str], rows: list[dict[str, Any]]) -> dict[int, int]:
    """Return the labelled card that each record holds: its name's words, and its price's digits."""
    names, pairs = [set(words(row["name"])) for row in rows], []
    for record, text in enumerate(texts):
        own, digits = set(words(text)), "".join(filter(str.isdigit, text))
        for row, name in enumerate(names):
            held = len(name & own) / (len(name) or 1)
            if held >= HELD_WORDS and (rows[row]["price"] or "").partition(".")[0] in digits:
                pairs.append((held - abs(record - row) / len(rows) ** 2, record, row))
    return one_to_one(pairs)


def card_choices(
    example: Example, page: Page, cards: list[Card], rows: Mapping[int, dict[str, Any]]
) -> Taught:
    """`rows` holds the labels of the cards that have any, by their place."""
    worth = COMPOSED_WORTH if example.set_name == "composed lists" else 1
    nodes = [title_nodes(page, card) for card in cards]
    columns = title_candidates(page, cards, nodes)
    scores = [
        sum(title_fit(title_in(page, cards[n], nodes[n], [column]), row) for n, row in rows.items())
        / len(rows)
        for column in columns.values()
    ]
    if not (right := near_best(scores)):
        return
    yield "title", Choice.among(list(columns), right, example.group, worth)
    best = list(columns.values())[scores.index(max(scores))]
    titles = [title_in(page, card, own, [best]) for card, own in zip(cards, nodes, strict=True)]
    stocks, weight = stock_candidates(page, cards, titles), worth * CARDS_WORTH / len(rows)
    for place, row in rows.items():
        accepted: dict[str, Any] = {name: [row[name]] for name in ("price", "regular_price") if name in row}
        yield from price_choices(
            page, cards[place].prices, titles[place].runs, accepted, example.group, weight
        )
        if "availability" in row:
            agrees = [candidate.value == row["availability"] for candidate in stocks[place]]
            yield "availability", Choice.among(stocks[place], agrees, example.group, weight)


def title_fit(title: Title, row: dict[str, Any]) -> float:
    likeness = words_f1(words(title.text), words(row["name"]))
    return likeness if title.node is not None and likeness >= LIKE_TITLES else 0


def offer_choices(example: Example, reading: Reading) -> Taught:
    """Yield what a product page teaches of prices, as the stretch under its headline is much like a card."""
    if reading.headline.node is not None and example.labels["price"]:
        page, title = reading.page, reading.page.blocks[reading.headline.block]
        prices = find_prices(page, title.start, title.start + OFFER_RUNS)
        yield from price_choices(
            page, prices, range(title.start, title.stop), example.labels, example.group, 1
        )


def price_choices(
    page: Page, prices: list[Price], title: range, accepted: Mapping[str, Any], site: str, weight: float
) -> Taught:
    current = price_candidates(page, prices, title)
    right = {one: any(same_amount(one.value, amount) for amount in accepted["price"]) for one in current}
    if any(right.values()) or accepted["price"] == [None]:
        yield "price", Choice.among(list(current), right.values(), site, weight)
    if any(right.values()) and (regular := accepted.get("regular_price")) is not None:
        former = list(former_candidates(page, prices, current[max(right, key=right.__getitem__)]))
        agrees = [any(same_amount(one.value, amount) for amount in regular) for one in former]
        yield "regular_price", Choice.among(former, agrees, site, weight)
