"""Fit the scorer that chooses a page's authors."""

from collections import Counter
from pathlib import Path

from caes_spiders.content.headline import find_headline
from caes_spiders.content.main_text import find_content
from caes_spiders.fields.candidates import Candidate
from caes_spiders.fields.metadata.authors import Authors
from caes_spiders.schema.profile import Profile
from caes_spiders.training.candidates import Choice, fit_weights, save_scorer
from caes_spiders.training.corpus import Corpus, Example
from caes_spiders.training.scores import words, words_f1

PENALTY = 3.0
PRIOR = {
    "declared": 5, "declared body": 3, "cited": 5, "meta": 3.5, "led": 4, "linked": 2, "marked": 1,
    "unmarked": -3, "publisher": -2, "personal": 1, "dated under headline": 1.5,
    "in nav": -2, "in footer": -1, "in aside": -1,
}  # fmt: skip
SAME_AUTHOR = 0.8
# What a page counts whose label names none of the candidates. Such labels are often just left empty.
UNNAMED_WEIGHT = 0.15


def train(corpus: Corpus, folder: Path) -> None:
    examples = [*corpus.examples("content"), *corpus.examples("news")]
    choices = [choice_of(one, folder) for one in examples if one.labels.get("page_type") != "forum"]
    save_scorer("authors", {"authors": fit_weights(choices, PRIOR, PENALTY)}, folder)


def choice_of(example: Example, folder: Path) -> Choice:
    page = example.page()
    content = find_content(page, Profile(models=folder))
    candidates = list(Authors(page, content, find_headline(page, content)).candidates())
    wanted = words(example.labels.get("author") or " ".join(example.labels.get("authors", ())))
    return choice_among(candidates, wanted, example.group)


def choice_among(candidates: list[Candidate], wanted: Counter[str], site: str) -> Choice:
    """Labels often give only the first author, or leave out one that the page declares."""
    named = [words(candidate.value) for candidate in candidates]
    right = [bool(wanted) and (wanted <= one or words_f1(one, wanted) >= SAME_AUTHOR) for one in named]
    is_declared = any(candidate.node is None for candidate in candidates)
    return Choice.among(candidates, right, site, 1 if any(right) else 0 if is_declared else UNNAMED_WEIGHT)
