"""Fit the trees that tell whether two offers are of one product."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path
from random import Random
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from caes_spiders.offers.matching import MODEL
from caes_spiders.offers.matching.features import feature_batches
from caes_spiders.offers.matching.index import Index, numbered
from caes_spiders.offers.matching.offers import read_offers
from caes_spiders.offers.matching.pairs import Pairs
from caes_spiders.scoring.model_files import save_model
from caes_spiders.training.boosting import boost, exported
from caes_spiders.training.composed_offers import Title, composed_titles, families
from caes_spiders.training.corpus import Corpus, fold_of
from caes_spiders.training.fitting import SEED

# Word counts and rivals differ with the number of offers, so the model is shown sets of every size.
SMALL_SETS_A_CATEGORY, COMPOSED_SETS = 25, 900
# The share of small sets whose offers name no shop.
NO_SHOPS = 0.2
# In a large set most pairs are plainly of two products. Of those under `UNLIKE`, one in `SAMPLING` is kept.
LARGE_SET, UNLIKE, SAMPLING = 100, 0.15, 3
# The weights of a match and of any other pair. The corpus lists many a product twice, which makes true
# matches look doubtful. Composed labels are exact, and there a wrong merge is the worse fault.
CORPUS_WEIGHTS, COMPOSED_WEIGHTS = (1.8, 1.0), (3.0, 5.0)
TREES = 220
OPTIONS = {"learning_rate": 0.09, "min_data_in_leaf": 40, "lambda_l2": 5, "feature_fraction_bynode": 0.4}
# More of these never makes a match likelier.
AGAINST = (
    "unshared edition",
    "unshared kind",
    "unshared plain",
    "unshared number",
    "unshared words",
    "swapped",
    "accessory",
    "behind",
)

# The families in a small composed set, and the products of each.
SHAPES = ((1, 1), (1, 2), (1, 2), (1, 3), (1, 5), (2, 3), (4, 3))


class Labelled(NamedTuple):
    features: tuple[str, ...]
    rows: NDArray[Any]
    labels: NDArray[Any]
    weights: NDArray[Any]


def titles_by_category(corpus: Corpus) -> dict[str, list[Title]]:
    """Return the `offers` set, less the products of the fold that is held out."""
    categories = defaultdict(list)
    for row in corpus.rows("offers"):
        if fold_of(str(row["product"])) != corpus.held_out:
            categories[row["category"]].append(Title(row["title"], row["site"], row["product"]))
    return categories


def train(corpus: Corpus, folder: Path) -> None:
    fit([*map(category_pairs, titles_by_category(corpus).values()), composed_pairs()], folder)


def fit(parts: Sequence[Labelled], folder: Path) -> None:
    features, rows, labels, weights = joined(parts)
    signs = [-name.startswith(AGAINST) for name in features]
    trees = boost(rows, labels, weights, TREES, monotone_constraints=signs, **OPTIONS)
    save_model(MODEL, features, folder, exported(trees))


def category_pairs(titles: list[Title]) -> Labelled:
    random = Random(SEED)
    sets = [titles, *(sometimes_shopless(some, random) for some in small_sets(titles, random))]
    return joined([part for some in sets for part in labelled_pairs(some, *CORPUS_WEIGHTS)])


def small_sets(titles: list[Title], random: Random) -> Iterator[list[Title]]:
    """Yield the offers of a few products with like names, as a search would find them."""
    products = defaultdict(list)
    for title in sorted(titles):
        products[title.product].append(title)
    in_order = list(products.values())
    for _ in range(SMALL_SETS_A_CATEGORY):
        start, count = random.randrange(len(in_order)), random.choice((2, 3, 4, 6, 10, 30))
        yield [title for product in in_order[start : start + count] for title in product]


def composed_pairs() -> Labelled:
    random, every = Random(SEED), families()
    shapes = [random.choice(SHAPES) for _ in range(COMPOSED_SETS)]
    sets = (
        list(composed_titles(random.sample(every, count), products, random))
        for count, products in [*shapes, *[(len(every), 6)] * 3]
    )
    return joined(
        [
            part
            for titles in sets
            for part in labelled_pairs(sometimes_shopless(titles, random), *COMPOSED_WEIGHTS)
        ]
    )


def sometimes_shopless(titles: list[Title], random: Random) -> list[Title]:
    return [title._replace(site=None) for title in titles] if random.random() < NO_SHOPS else titles


def labelled_pairs(titles: list[Title], match_weight: float, other_weight: float) -> Iterator[Labelled]:
    """Yield the pairs that the model would have to decide."""
    pairs = Pairs(Index(read_offers({"name": title.name, "site": title.site} for title in titles)))
    products = numbered(title.product for title in titles)[pairs.sides]
    for batch, (features, rows) in zip(pairs.batches, feature_batches(pairs), strict=True):
        labels = products[0, batch] == products[1, batch]
        is_plain = ~labels & (pairs.gram_cosines[batch] < UNLIKE) & (len(titles) > LARGE_SET)
        kept = ~is_plain | (np.arange(len(labels)) % SAMPLING == 0)
        yield Labelled(features, rows[kept], labels[kept], np.where(labels[kept], match_weight, other_weight))


def joined(parts: Sequence[Labelled]) -> Labelled:
    features, *arrays = zip(*parts, strict=True)
    return Labelled(features[0], *map(np.concatenate, arrays))
