"""The quality figures. Each module has `figures(run)`, which yields them.

A module whose sets have an unread fold says `HAS_UNREAD_FOLD = True`. It is run on the other folds and,
with `--unread`, once more on that fold alone.
"""

from dataclasses import dataclass, field
from pathlib import Path
from statistics import fmean

from caes_spiders import Profile, Result, extract
from caes_spiders.training.corpus import Corpus, Example
from caes_spiders.training.scores import f1


@dataclass
class Figure:
    name: str
    value: float
    pages: list[tuple[float, Example, str]] = field(default_factory=list)
    """Each page's score, with a note on what went wrong: for listing the worst."""


@dataclass
class Run:
    """Results for each page, from models that were fitted without its site."""

    corpus: Corpus
    models: Path
    folds: list[int]
    unread: bool = False
    """Whether this run is over the unread pages alone. Otherwise it leaves them out."""
    cache: dict[str, list[tuple[Example, Result]]] = field(default_factory=dict)

    def examples(self, set_name: str) -> list[Example]:
        examples = [
            example
            for example in self.corpus.examples(set_name)
            if example.fold in self.folds and example.unread == self.unread
        ]
        return sorted(examples, key=lambda example: example.fold)

    def profile(self, example: Example) -> Profile:
        return Profile(models=self.models / str(example.fold))

    def results(self, set_name: str) -> list[tuple[Example, Result]]:
        if set_name not in self.cache:
            self.cache[set_name] = [
                (example, extract(example.html(), url=example.url, profile=self.profile(example)))
                for example in self.examples(set_name)
            ]
        return self.cache[set_name]


def mean_figure(name: str, pages: list[tuple[float, Example, str]]) -> Figure:
    return Figure(name, fmean(score for score, _, _ in pages) if pages else float("nan"), pages)


def squeezed(text: str | None) -> str:
    return "".join(character for character in (text or "").lower() if character.isalnum())


def is_right(given: object, accepted: list[object]) -> bool:
    return given in accepted or (given is None and not accepted)


def answer_figure(name: str, answers: list[tuple[Example, object, list[object]]]) -> Figure:
    """Return the F1 of one answer a page (None for no answer) against that page's accepted ones."""
    right = sum(given in accepted for _, given, accepted in answers)
    value = f1(right, sum(given is not None for _, given, _ in answers), sum(bool(a) for _, _, a in answers))
    pages = [
        (float(is_right(given, accepted)), example, f"{given} for {accepted}")
        for example, given, accepted in answers
    ]
    return Figure(name, value, pages)
