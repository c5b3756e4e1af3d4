"""Fit the scorers of a product's fields.

Each page is read as it is, and again with its markup taken out. Its labels, or else what its markup gave,
say which candidates are right. While a page is read, each field is answered rightly, so that the later fields
are described as they would be after a good choice. No model is involved, so one reading serves every fold.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cache, cached_property
from pathlib import Path
from random import Random
from typing import TypeAlias

from caes_spiders.extraction.stages import locate
from caes_spiders.fields.candidates import Candidate, Scorer
from caes_spiders.fields.candidates.candidate import identity
from caes_spiders.fields.candidates.scorer import UNCALIBRATED, Ranked, Weights
from caes_spiders.fields.pricing import Pricing
from caes_spiders.fields.product import read_product
from caes_spiders.fields.records.cards import focuses, stated_in
from caes_spiders.page import Page
from caes_spiders.schema.profile import Profile
from caes_spiders.schema.result import OFFER_FIELDS
from caes_spiders.text.data import load_data
from caes_spiders.training.candidates import Choice, Fitter, fit_weights, save_scorer
from caes_spiders.training.composed_stock import restocked
from caes_spiders.training.corpus import Corpus, Example, fold_of
from caes_spiders.training.records import labelled_list, shop_lists
from caes_spiders.training.shop_labels import accepted, agrees, without_markup

Answers: TypeAlias = dict[str, list[str]]
"""The right values of each field that is known. An empty list says that the page gives none."""

LABELLED_FIELDS = (*OFFER_FIELDS, "brand", "sku", "mpn", "gtin")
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
# A sample of a list's cards teaches as much together as this many product pages.
CARD_FIELDS, MAX_CARDS, CARDS_WORTH = ("price", "regular_price", "availability"), 12, 2
CONFIDENCE_PENALTY = 20.0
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

    def rank(self, field: str, candidates: Sequence[Candidate]) -> list[Ranked]:
        self.seen[field] = candidates
        right = [one for one in candidates if is_right(one, self.answers.get(field, []))]
        if right:
            return [Ranked(super().rank(field, right)[0].candidate, 1.0)]
        return super().rank(field, candidates)


@dataclass(frozen=True)
class Question:
    """A page's candidates for one field, with the field's right values."""

    field: str
    candidates: Sequence[Candidate]
    right: list[str]
    site: str
    weight: float
    is_labelled: bool = False
    """The page is a real one and its answer a label, so it shows how often the scorer is right."""

    @cached_property
    def choice(self) -> Choice:
        right = [is_right(one, self.right) for one in self.candidates]
        return Choice.among(self.candidates, right, self.site, self.weight)


def train(corpus: Corpus, folder: Path) -> None:
    questions = [question for example in product_pages(corpus) for question in questions_of(example)]
    questions += [question for example in shop_lists(corpus) for question in card_questions(example)]
    weights = {}
    for name, prior in load_data("product_priors").items():
        own = [question for question in questions if question.field == name]
        fitter = Fitter([question.choice for question in own], prior["weights"], prior["penalty"])
        weights[name] = fitter.weights()
        if name in OFFER_FIELDS:
            outcomes = held_out_outcomes(fitter, [question for question in own if question.is_labelled])
            weights[f"{name} confidence"] = fit_weights(
                list(outcomes), UNCALIBRATED | prior.get("confidence", {}), CONFIDENCE_PENALTY
            )
    save_scorer("product", weights, folder)


def held_out_outcomes(fitter: Fitter, questions: list[Question]) -> Iterator[Choice]:
    """Yield whether each answer is right, from weights that were fitted without the page's site."""
    weights = cache(fitter.weights)
    for question in questions:
        scorer = Scorer({question.field: weights(fold_of(question.site))})
        chosen, features = scorer.certainty(question.field, question.candidates)
        is_correct = is_right(chosen, question.right) if chosen else not question.right
        yield Choice([features], [is_correct], question.site, question.weight)


def product_pages(corpus: Corpus) -> list[Example]:
    unlabelled = [one for one in corpus.examples("content") if one.labels["page_type"] == "product"]
    return corpus.examples("shops") + corpus.examples("products") + unlabelled


def prior_weights() -> Weights:
    return {name: prior["weights"] for name, prior in load_data("product_priors").items()}


@cache
def questions_of(example: Example) -> list[Question]:
    html, labels, site = example.html(), labelled_answers(example), example.group
    page = Page(html, example.url)
    whole = candidates_of(page, labels)
    found = asked(whole, labels, site, 1.0, is_labelled=True)
    if stated := markup_answers(whole):
        bare = candidates_of(Page(without_markup(html), example.url), stated | labels)
        # A value that only the markup gave says nothing about when the right answer is none.
        present = answerable(bare, stated | labels)
        found += asked(bare, {k: v for k, v in present.items() if k in labels}, site, 1.0, is_labelled=True)
        found += asked(bare, {k: v for k, v in present.items() if k not in labels}, site, MARKUP_WEIGHT)
    if (stated | labels).get("availability") == ["InStock"]:
        for other in restocked(page, whole.get("availability", ()), Random(example.path.name)):
            truth: Answers = {"availability": [other.availability]}
            found += asked(candidates_of(other.page, stated | labels | truth), truth, site, COMPOSED_WEIGHT)
    if labels.get("price") and (others := prices_of_others(whole, labels["price"])):
        found.append(Question("price", others, [], site, UNPRICED_WEIGHT))
    return found


@cache
def card_questions(example: Example) -> list[Question]:
    reading, found = locate(example.page(), Profile()), []
    for labelled in labelled_list(example, reading):
        own = list(focuses(reading.page, labelled.cards, labelled.titles))
        sample = list(labelled.rows.items())[:: 1 + len(labelled.rows) // MAX_CARDS]
        for place, row in sample:
            answers = {name: [row[name]] if row[name] else [] for name in CARD_FIELDS if name in row}
            recorder = Recorder(prior_weights(), answers=answers)
            Pricing(own[place], stated_in(reading.page, labelled.cards[place]), recorder)
            weight = labelled.worth * CARDS_WORTH / len(sample)
            found += asked(recorder.seen, answerable(recorder.seen, answers), example.group, weight)
    return found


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


def answerable(seen: dict[str, Sequence[Candidate]], answers: Answers) -> Answers:
    """Return the answers that are none, or that some candidate gives."""
    return {
        name: right
        for name, right in answers.items()
        if not right or any(is_right(one, right) for one in seen.get(name, ()))
    }


def asked(
    seen: dict[str, Sequence[Candidate]],
    answers: Answers,
    site: str,
    weight: float,
    *,
    is_labelled: bool = False,
) -> list[Question]:
    return [
        Question(name, seen[name], answers[name], site, weight, is_labelled)
        for name in answers
        if name in seen
    ]


def prices_of_others(seen: dict[str, Sequence[Candidate]], right: list[str]) -> list[Candidate]:
    """Return the candidates that a page would still have if it gave no price of its own."""
    return [
        replace(one, features=one.features | {"first plain": 0.0})
        for one in seen.get("price", ())
        if not is_right(one, right) and any(name in one.features for name in PRICES_OF_OTHERS)
    ]
