"""Matching offers into products, over pairs of offers: a category at a time, and the mean of the categories.

A category is matched whole, so that an offer has all its rivals. Each fold's model then answers for the
offers of the products that it was not fitted on.
"""

from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np

from benchmarks.figures import Figure, Run
from caes_spiders.offers.matching import MODELS, group_offers
from caes_spiders.offers.matching.offer_fields import read_offers
from caes_spiders.training import matching
from caes_spiders.training.composed_offers import Title
from caes_spiders.training.corpus import UNREAD_FOLD, Corpus, fold_of

HAS_UNREAD_FOLD = True
# The categories are left out in this many turns.
TURNS = 3


def figures(run: Run) -> Iterator[Figure]:
    folds = [fold for fold in run.folds if (fold == UNREAD_FOLD) == run.unread]
    categories = matching.titles_by_category(Corpus(run.corpus.folder, None if run.unread else UNREAD_FOLD))
    counts = [
        np.sum([pair_counts(titles, run.models / str(fold), [fold]) for fold in folds], axis=0)
        for titles in categories.values()
    ]
    yield from scores("matching", counts)
    models = fitted_without_categories(run)
    counts = [pair_counts(titles, models[category], folds) for category, titles in categories.items()]
    yield from scores("matching, category left out", counts)


def fitted_without_categories(run: Run) -> dict[str, Path]:
    """Return, for each category, the folder of a model that has not seen it. Those on disk are kept."""
    categories = matching.titles_by_category(Corpus(run.corpus.folder, None))
    folders = {
        category: run.models / f"without-categories-{place % TURNS}"
        for place, category in enumerate(sorted(categories))
    }
    if not all((folder / f"{MODELS.model}.npz").is_file() for folder in folders.values()):
        pairs = {category: matching.category_pairs(titles) for category, titles in categories.items()}
        for folder in set(folders.values()):
            matching.fit(MODELS, [pairs[one] for one in pairs if folders[one] != folder], UNREAD_FOLD, folder)
    return folders


def pair_counts(titles: Sequence[Title], models: Path, folds: Sequence[int]) -> list[int]:
    """Return how many partners the offers of these folds were rightly given, were given, and have."""
    offers = read_offers({"name": title.name, "site": title.site} for title in titles)
    sizes = Counter(title.product for title in titles)
    right = given = wanted = 0
    for group in group_offers(offers, models=models):
        for product, count in Counter(titles[index].product for index in group).items():
            if fold_of(str(product)) in folds:
                right += count * (count - 1)
                given += count * (len(group) - 1)
                wanted += count * (sizes[product] - 1)
    return [right, given, wanted]


def scores(name: str, counts: Sequence[Sequence[int]]) -> Iterator[Figure]:
    right, given, wanted = np.array(counts).T
    yield Figure(f"{name}: F1", np.mean(2 * right / (given + wanted)))
    yield Figure(f"{name}: precision", np.mean(right / given))
    yield Figure(f"{name}: recall", np.mean(right / wanted))
