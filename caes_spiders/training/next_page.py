"""Fit the scorer that finds the next page."""

from pathlib import Path

from caes_spiders.fields.next_page import next_page_candidates
from caes_spiders.training.candidates import Choice, fit_weights, save_scorer
from caes_spiders.training.corpus import Corpus

PENALTY = 3.0
# The labelled pages are nearly all lists, so what speaks against another post rests on these weights.
PRIOR = {
    "any": -3, "head link": 4, "rel": 4, "word": 5, "arrow": 3, "double arrow": 2, "named": 2,
    "after current": 3, "number follows": 2, "counts on": 2, "backward": -3, "end": -3, "other": -5,
    "named neighbour": -3, "another name": -7, "another id": -7, "new words": -3, "lost words": -4,
    "drops number": -2, "same but numbers": 1, "label follows": 1,
    "named previous": -6, "unshown on a front page": -7,
}  # fmt: skip


def train(corpus: Corpus, folder: Path) -> None:
    choices = []
    for example in corpus.examples("pagination"):
        accepted = {url.partition("#")[0] for url in example.labels["next_page"]}
        candidates = next_page_candidates(example.page())
        right = [candidate.value in accepted for candidate in candidates]
        # Some blogs' labels count towards the newest post, which would teach that "Newer" leads on.
        runs_back = any("backward" in one.features for one in candidates if one.value in accepted)
        if (any(right) or not accepted) and not runs_back:
            choices.append(Choice.among(candidates, right, example.group))
    save_scorer("next_page", {"next_page": fit_weights(choices, PRIOR, PENALTY)}, folder)
