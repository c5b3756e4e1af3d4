"""Fit the scorer of fields that are asked for by name.

Pages with markup label themselves: where a property's value also stands in the visible page, the page is
shown without its markup and asked for that property. It is also asked for the fields of other kinds of
page, to which the right answer is none.
"""

import random
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple

from caes_spiders.classify.view import View
from caes_spiders.extraction.stages import categorize, locate, run_extractors
from caes_spiders.fields.asked.answers import Answers
from caes_spiders.fields.asked.named import MODEL, Sources
from caes_spiders.fields.asked.named.field_terms import terms_for
from caes_spiders.fields.asked.named.markup_text import as_text
from caes_spiders.fields.asked.named.stated import Statements
from caes_spiders.fields.asked.named.values import read_value
from caes_spiders.page import Page
from caes_spiders.schema.profile import Profile
from caes_spiders.schema.result import Result
from caes_spiders.schema.user_schema import Wanted
from caes_spiders.text.data import load_data
from caes_spiders.text.letters import letters_of
from caes_spiders.training.candidates import Choice, fit_weights, save_scorer
from caes_spiders.training.corpus import Corpus, Example
from caes_spiders.training.scores import lines_f1, words, words_f1
from caes_spiders.training.shop_labels import without_markup

PENALTIES = {"value": 10.0, "list": 30.0}
# By set: the types of its pages' subjects, and the fields that they are asked for.
KINDS = {
    "recipes": (
        ["Recipe"],
        "name, author, cuisine, category, servings:integer, calories:integer, rating:number,"
        " rating count:integer, total minutes:integer, prep minutes:integer, cook minutes:integer,"
        " published:date",
    ),
    "shops": (
        ["Product", "Book"],
        "name, brand, sku, mpn, gtin, colour, material, model, price:number, rating:number,"
        " review count:integer",
    ),
    "news": (["NewsArticle", "Article"], "title, author, published:date, modified:date, section"),
}
OTHER_FIELDS = (
    "salary, company, location, employment type, deadline, venue, organizer, bedrooms:integer, area:number,"
    " director, genre, engine, mileage:number, requirements:array, speakers:array, benefits:array"
)
ASKED_IN_VAIN = 4
# Every second shop is enough, as the product's own extractor answers most of their fields.
STEPS = {"shops": 2}
# A list is right where it is nearly as good as the best on offer, and that is good enough.
NEAR_BEST, LEAST_SCORE = 0.02, 0.5
# A page's candidates take long to find, so the folds of a benchmark share them.
READ: dict[Example, list[tuple[str, Choice]]] = {}


class Question(NamedTuple):
    wanted: Wanted
    answer: Any
    """None where the page has none."""


def wanted_in(names: str) -> list[Wanted]:
    return [
        Wanted(name, kind or "string") for name, _, kind in (one.partition(":") for one in names.split(", "))
    ]


def sources_of(html: str, url: str | None, folder: Path) -> Sources:
    """Return all that a named field is looked for in, once the other extractors have run."""
    reading = locate(Page(html, url), Profile(models=folder))
    view, result = View.of(reading, categorize(reading)), Result(url=url)
    for found in (reading, view.categories):
        found.write_to(result)
    return Answers(view, run_extractors(view, result).result).page_sources


def stated_questions(example: Example, view: View) -> Iterator[Question]:
    """Yield the fields that the page's markup answers, where the page shows that answer too."""
    types, names = KINDS[example.set_name]
    marked = replace(view, page=example.page())
    statements = Statements(marked, marked.page.declared.of_type(*types)[:1], alone=True)
    shown = letters_of("".join(view.page.outline.runs))
    for wanted in wanted_in(names):
        terms = terms_for(wanted)
        entries = (one for one in statements.matching(terms) if "of another" not in one.features)
        text = next((as_text(entry.value, terms.concept) for entry in entries), "")
        answer = read_value(text, wanted, terms, view, is_stated=True)
        if answer and (wanted.type != "string" or letters_of(answer) in shown):
            yield Question(wanted, answer)


def questions_for(example: Example, view: View) -> list[Question]:
    own = {one.name for one in wanted_in(KINDS[example.set_name][1])}
    others = wanted_in(OTHER_FIELDS)
    if example.set_name != "recipes":
        others += wanted_in("cuisine, servings:integer, prep minutes:integer, total minutes:integer")
    chosen = random.Random(example.path.name).sample(
        [one for one in others if one.name not in own], ASKED_IN_VAIN
    )
    lists = [Question(Wanted(name, "array"), example.labels.get(name)) for name in ("ingredients", "steps")]
    return [*stated_questions(example, view), *(Question(one, None) for one in chosen), *lists]


def is_answer(given: Any, answer: Any) -> bool:
    return (
        letters_of(given) == letters_of(answer)
        if isinstance(given, str) and answer
        else bool(given == answer)
    )


def list_score(name: str, lines: Sequence[str], answer: Sequence[str]) -> float:
    return (
        lines_f1(lines, answer)
        if name == "ingredients"
        else words_f1(words(" ".join(lines)), words(" ".join(answer)))
    )


def choices_of(example: Example, folder: Path) -> Iterator[tuple[str, Choice]]:
    sources = sources_of(without_markup(example.html()), example.url, folder)
    for wanted, answer in questions_for(example, sources.statements.view):
        terms = terms_for(wanted)
        if wanted.type == "array":
            lists = sources.list_candidates(terms)
            scores = [
                list_score(wanted.name, [item.text for item in items], answer or [])
                for items in lists.values()
            ]
            right = [score >= max(max(scores) - NEAR_BEST, LEAST_SCORE) for score in scores]
            # A shop's food or soap has ingredients and directions, which no label gives.
            is_unknown = not answer and terms.concept.item and example.set_name == "shops"
            field, candidates = "list", [] if is_unknown else list(lists)
        else:
            values = sources.value_candidates(wanted, terms)
            field, candidates, right = (
                "value",
                list(values),
                [is_answer(one, answer) for one in values.values()],
            )
        if candidates and (any(right) or not answer):
            yield field, Choice.among(candidates, right, example.group)


def fit(choices: Sequence[tuple[str, Choice]], folder: Path) -> None:
    weights = {
        field: fit_weights([choice for kind, choice in choices if kind == field], prior, PENALTIES[field])
        for field, prior in load_data("named_priors").items()
    }
    save_scorer(MODEL, weights, folder)


def train(corpus: Corpus, folder: Path, sets: Sequence[str] = tuple(KINDS)) -> None:
    examples = [example for name in sets for example in corpus.examples(name)[:: STEPS.get(name, 1)]]
    for example in examples:
        if example not in READ:
            READ[example] = list(choices_of(example, folder))
    fit([choice for example in examples for choice in READ[example]], folder)
