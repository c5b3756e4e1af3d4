"""Fit the scorers of a page's main list: its region, and its cards' titles."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path
from statistics import fmean
from typing import Any, NamedTuple, TypeAlias

from caes_spiders.classify.view import Reading
from caes_spiders.fields.records.cards.card import Card, cards_of
from caes_spiders.fields.records.cards.titles import Title, title_candidates, title_in, title_nodes
from caes_spiders.fields.records.ranking import region_candidates
from caes_spiders.fields.records.regions import Region
from caes_spiders.page import Page
from caes_spiders.training.candidates import Choice, fit_weights, save_scorer
from caes_spiders.training.composed import composed_examples
from caes_spiders.training.composed_lists import composed_lists
from caes_spiders.training.corpus import Corpus, Example
from caes_spiders.training.readings import located
from caes_spiders.training.scores import LIKE_TITLES, f1, one_to_one, records_f1, words, words_f1

Taught: TypeAlias = Iterator[tuple[str, Choice]]

PRIORS: dict[str, dict[str, float]] = {
    "region": {
        "any": 5, "priced": 2, "pictured": 1, "content": 2, "furniture": -2, "rows of another": -2,
        "largest grid": 2, "alternates": -2, "drawn": 12,
    },
    "title": {
        "any": 5, "in heading": 2, "in link": 1.5, "named name": 1.5, "around name": 1, "length": 1,
        "like label": 2, "like URL": 2, "repeats": -4, "runs before": -1, "too long": -1, "hidden": -2,
        "named sku": -2, "named brand": -2, "named description": -1, "holds a price": -2, "stock notice": -3,
        "in control": -2, "coverage": 1,
    },
}  # fmt: skip
PENALTIES = {"region": 1.5, "title": 2.0}
# Candidates this close to a page's best one are right too. A page whose best is poor teaches nothing.
MARGIN, LEAST_BEST = 0.04, 0.6
COMPOSED_WORTH = 0.3
# A record holds a labelled card if it has this share of the name's words.
HELD_WORDS = 0.8


class LabelledList(NamedTuple):
    choices: dict[str, Choice]
    cards: list[Card]
    titles: list[Title]
    rows: dict[int, dict[str, Any]]
    """The labels of the cards that have any, by their place."""
    worth: float


def train(corpus: Corpus, folder: Path) -> None:
    plain_lists = [
        *corpus.examples("records"),
        *(e for e in composed_examples(corpus) if e.labels["records"]),
    ]
    choices: dict[str, list[Choice]] = defaultdict(list)
    for examples, choices_of in (
        (plain_lists, list_choices),
        (shop_lists(corpus), shop_list_choices),
    ):
        for example in examples:
            for field, choice in choices_of(example, located(example, folder)):
                choices[field].append(choice)
    weights = {field: fit_weights(choices[field], PRIORS[field], PENALTIES[field]) for field in PRIORS}
    save_scorer("records", weights, folder)


def shop_lists(corpus: Corpus) -> list[Example]:
    return [*corpus.examples("shop_lists"), *composed_lists(corpus)]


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
    for labelled in labelled_list(example, reading):
        yield from labelled.choices.items()


def labelled_list(example: Example, reading: Reading) -> Iterator[LabelledList]:
    """Yield the region and the titles that fit a shop list's labels best, unless even those fit poorly."""
    page, labels, regions = reading.page, example.labels["records"], region_candidates(reading)
    matches = [rows_held(texts_of(page, region), labels) for region in regions.values()]
    scores = [
        f1(len(held), len(one.spans), len(labels))
        for held, one in zip(matches, regions.values(), strict=True)
    ]
    if not (right := near_best(scores)):
        return
    choices, best = {"region": Choice.among(list(regions), right, example.group)}, scores.index(max(scores))
    cards = cards_of(page, list(regions.values())[best].spans)
    rows = {place: labels[row] for place, row in matches[best].items()}
    nodes = [title_nodes(page, card) for card in cards]
    columns = title_candidates(page, cards, nodes)
    scores = [
        fmean(title_fit(title_in(page, cards[n], nodes[n], [column]), row) for n, row in rows.items())
        for column in columns.values()
    ]
    worth = COMPOSED_WORTH if example.set_name == "composed lists" else 1
    if right := near_best(scores):
        choices["title"] = Choice.among(list(columns), right, example.group, worth)
    ranking = [list(columns.values())[scores.index(max(scores))]] if right else []
    titles = [title_in(page, card, own, ranking) for card, own in zip(cards, nodes, strict=True)]
    yield LabelledList(choices, cards, titles, rows, worth)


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


def title_fit(title: Title, row: dict[str, Any]) -> float:
    likeness = words_f1(words(title.text), words(row["name"]))
    return likeness if title.node is not None and likeness >= LIKE_TITLES else 0
