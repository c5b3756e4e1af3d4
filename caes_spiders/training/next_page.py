"""Fit the ranker that finds the next page."""

from pathlib import Path

from caes_spiders.extractors.next_page import link_features
from caes_spiders.training.corpus import Corpus
from caes_spiders.training.fitting import fit_ranker

PENALTY = 3.0
PRIOR = {
    "any": -3, "head link": 4, "rel": 4, "word": 4, "arrow": 3, "double arrow": 2, "named": 2,
    "after current": 3, "number follows": 2, "counts on": 2, "backward": -3, "end": -3, "other": -4,
}  # fmt: skip


def train(corpus: Corpus, folder: Path) -> None:
    pages = []
    for example in corpus.examples("pagination"):
        links = link_features(example.page())
        accepted = {url.partition("#")[0] for url in example.labels["next_page"]}
        if not accepted or accepted & links.keys():
            pages.append((list(links.values()), [url in accepted for url in links]))
    fit_ranker("next_page", pages, folder, PENALTY, PRIOR)
