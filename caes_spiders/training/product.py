"""Fit the scorers of a product's fields.

Each page is read as it is, and again with its markup taken out. Its labels, or else what its markup gave,
say which candidates are right. While a page is read, each field is answered rightly, so that the later fields
are described as they would be after a good choice. No model is involved, so one reading serves every fold.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cache
from pathlib import Path
from random import Random
from typing import TypeAlias

from caes_spiders.fields.candidates import Candidate, Scorer
from caes_spiders.fields.candidates.candidate import identity
from caes_spiders.fields.candidates.scorer import Weights
from caes_spiders.fields.product import read_product
from caes_spiders.page import Page
from caes_spiders.text.data import load_data
from caes_spiders.training.candidates import Choice, fit_weights, save_scorer
from caes_spiders.training.composed_stock import restocked
from caes_spiders.training.corpus import Corpus, Example
from caes_spiders.training.shop_labels import accepted, agrees, without_markup

Answers: TypeAlias = dict[str, list[str]]
"""The right values of each field that is known. An empty list says that the page gives none."""

LABELLED_FIELDS = (
    "name",
    "price",
    "regular_price",
    "currency",
    "availability",
    "brand",
    "sku",
    "mpn",
    "gtin",
)
# What markup says of these is believed, where no label says better.
MARKUP_FIELDS = (
    "name",
    "price",
    "currency",
    "availability",
    "brand",
    "sku",
    "rating",
    "review_count",
    "image",
)
MARKUP_WEIGHT, UNPRICED_WEIGHT, COMPOSED_WEIGHT = 0.4, 0.15, 0.3
PRICES_OF_OTHERS = (
    "teaser",
    "suggested",
    "kind delivery",
    "kind saving",
    "kind other",
    "in footer",
    "in nav",
)


@dataclass(frozen=True)
class Recorder(Scorer):
    """Answers each field rightly where it can, and notes the candidates."""

    answers: Answers = field(default_factory=dict)
    seen: dict[str, Sequence[Candidate]] = field(default_factory=dict)

    def choose(self, field: str, candidates: Sequence[Candidate]) -> Candidate | None:
        self.seen[field] = candidates
        right = [one for one in candidates if is_right(one, self.answers.get(field, []))]
        ranking = self.rank(field, right)
        return ranking[0].candidate if ranking else super().choose(field, candidates)


def train(corpus: Corpus, folder: Path) -> None:
    choices: dict[str, list[Choice]] = defaultdict(list)
    for example in product_pages(corpus):
        for name, choice in choices_of(example):
            choices[name].append(choice)
    priors = load_data("product_priors")
    weights = {
        name: fit_weights(choices[name], prior["weights"], prior["penalty"]) for name, prior in priors.items()
    }
    save_scorer("product", weights, folder)


def product_pages(corpus: Corpus) -> list[Example]:
    unlabelled = [one for one in corpus.examples("content") if one.labels["page_type"] == "product"]
    return corpus.examples("shops") + corpus.examples("products") + unlabelled


def prior_weights() -> Weights:
    return {name: prior["weights"] for name, prior in load_data("product_priors").items()}


@cache
def choices_of(example: Example) -> list[tuple[str, Choice]]:
    html, labels = example.html(), labelled_answers(example)
    page = Page(html, example.url)
    whole = candidates_of(page, labels)
    found = list(as_choices(whole, labels, example.group, 1.0))
    if stated := markup_answers(whole):
        bare = candidates_of(Page(without_markup(html), example.url), stated | labels)
        # A value that only the markup gave says nothing about when the right answer is none.
        for answers, weight in (
            (labels, 1.0),
            ({k: v for k, v in stated.items() if k not in labels}, MARKUP_WEIGHT),
        ):
            present = {
                name: right for name, right in answers.items() if is_answerable(bare.get(name, ()), right)
            }
            found += as_choices(bare, present, example.group, weight)
    if (stated | labels).get("availability") == ["InStock"]:
        for other in restocked(page, whole.get("availability", ()), Random(example.path.name)):
            truth: Answers = {"availability": [other.availability]}
            seen = candidates_of(other.page, stated | labels | truth)
            found += as_choices(seen, truth, example.group, COMPOSED_WEIGHT)
    return found + list(unpriced_choices(whole, labels, example.group))


def candidates_of(page: Page, answers: Answers) -> dict[str, Sequence[Candidate]]:
    recorder = Recorder(prior_weights(), answers=answers)
    read_product(page, recorder)
    return recorder.seen


def labelled_answers(example: Example) -> Answers:
    if example.set_name == "content":
        return {}
    answers = {
        name: right for name in LABELLED_FIELDS if (right := accepted(example.labels, name)) is not None
    }
    if example.set_name == "products":
        # This set gives a currency's sign, and only some pages' brands and makers' codes.
        answers = {
            name: right
            for name, right in answers.items()
            if name != "currency" and (right or name == "price")
        }
    return answers


def markup_answers(seen: dict[str, Sequence[Candidate]]) -> Answers:
    """Return the value of each field for which the markup gives just one."""
    answers = {}
    for name in MARKUP_FIELDS:
        values = [one.value for one in seen.get(name, ()) if one.source.split()[0] == "markup"]
        if name == "image" or len(set(map(identity, values))) == 1:
            answers[name] = values[:1]
    return {name: values for name, values in answers.items() if values}


def is_right(candidate: Candidate, right: list[str]) -> bool:
    return any(agrees(candidate.field, candidate.value, value) for value in right)


def is_answerable(candidates: Sequence[Candidate], right: list[str]) -> bool:
    return not right or any(is_right(one, right) for one in candidates)


def as_choices(
    seen: dict[str, Sequence[Candidate]], answers: Answers, site: str, weight: float
) -> Iterator[tuple[str, Choice]]:
    for name, right in answers.items():
        if candidates := seen.get(name):
            yield name, Choice.among(candidates, [is_right(one, right) for one in candidates], site, weight)


def unpriced_choices(
    seen: dict[str, Sequence[Candidate]], answers: Answers, site: str
) -> Iterator[tuple[str, Choice]]:
    """Yield the page as it would be if it gave no price of its own, but still those of other things."""
    others = [
        replace(one, features=one.features | {"first plain": 0.0})
        for one in seen.get("price", ())
        if not is_right(one, answers.get("price", []))
        and any(name in one.features for name in PRICES_OF_OTHERS)
    ]
    if others and answers.get("price"):
        yield "price", Choice.among(others, [False] * len(others), site, UNPRICED_WEIGHT)
