"""Fit the trees that tell whether two offers are of one product, and whether they are of one exact item."""

import json
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from functools import cache
from itertools import chain
from pathlib import Path
from random import Random
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy import sparse
from scipy.sparse.csgraph import connected_components

from caes_spiders.offers.matching import EXACT, MODELS, Level
from caes_spiders.offers.matching.name_matrices import Index, numbered
from caes_spiders.offers.matching.offer_fields import read_offers
from caes_spiders.offers.matching.pair_features import feature_batches
from caes_spiders.offers.matching.pairs import Pairs
from caes_spiders.scoring.model_files import save_model
from caes_spiders.training.boosting import boost, exported
from caes_spiders.training.composed_offers import Title, composed_titles, families
from caes_spiders.training.corpus import Corpus, fold_of
from caes_spiders.training.fitting import SEED

# Word counts and rivals differ with the number of offers, so the models are shown sets of every size.
SMALL_SETS_A_CATEGORY, SMALL_SETS_A_SOURCE = 25, 60
COMPOSED_SETS = {MODELS: 900, EXACT: 500}
# A set of two or three offers has few pairs, so it takes many such sets to learn from them.
TINY_SETS = {MODELS: 0, EXACT: 1500}
# The families in a small composed set, and the products of each.
SHAPES = ((1, 1), (1, 2), (1, 2), (1, 3), (1, 5), (2, 3), (4, 3))
# The share of small sets whose offers name no shop.
NO_SHOPS = 0.2
# In a large set most pairs are plainly of two products. Of those under `UNLIKE`, one in `SAMPLING` is kept.
LARGE_SET, UNLIKE = 100, {MODELS: 0.15, EXACT: 0.3}
SAMPLING = {MODELS: 3, EXACT: 5}
# The weights of a match and of any other pair. Composed labels are exact, and there a wrong merge is the
# worse fault. The exact level joins at a lower score, so its wrong merges weigh more still.
# The `offers` set lists many a product twice, which makes true matches look doubtful.
CORPUS_WEIGHTS = {MODELS: (1.8, 1.0), EXACT: (1.0, 1.0)}
COMPOSED_WEIGHTS = {MODELS: (3.0, 5.0), EXACT: (2.0, 10.0)}
# In a large set, two items that no label compares may well be the same.
UNLABELLED_WEIGHT = 0.15
TREES = {MODELS: 220, EXACT: 400}
OPTIONS = {
    MODELS: {"learning_rate": 0.09, "min_data_in_leaf": 40, "lambda_l2": 5, "feature_fraction_bynode": 0.4},
    EXACT: {
        "learning_rate": 0.08,
        "num_leaves": 40,
        "min_data_in_leaf": 30,
        "max_bin": 63,
        "feature_fraction": 0.25,
        "bin_construct_sample_cnt": 30_000,
    },
}
# More of these never makes a match likelier.
AGAINST = (
    *(f"unshared {what}" for what in ("edition", "kind", "plain", "number", "words")),
    *("swapped", "accessory", "behind", "other edition"),
)


class Labelled(NamedTuple):
    features: tuple[str, ...]
    rows: NDArray[Any]
    labels: NDArray[Any]
    weights: NDArray[Any]
    folds: NDArray[Any]
    """Those of each pair's two products."""


class Source(NamedTuple):
    """One source of the `pairs` set. Titles that a chain of matches links are one item."""

    titles: list[Title]
    pairs: NDArray[np.intp]
    """Two indexes of titles for each labelled pair."""
    same: NDArray[np.bool_]


def titles_by_category(corpus: Corpus) -> dict[str, list[Title]]:
    """Return the `offers` set, less the products of the fold that is held out."""
    categories = defaultdict(list)
    for row in corpus.rows("offers"):
        if fold_of(str(row["product"])) != corpus.held_out:
            categories[row["category"]].append(Title(row["title"], row["site"], row["product"]))
    return categories


def pair_sources(corpus: Corpus) -> dict[str, Source]:
    """Return the whole `pairs` set, with each title under a site of its own."""
    by_source = defaultdict(list)
    for row in corpus.rows("pairs"):
        by_source[row["source"]].append(row)
    sources = {}
    for source, rows in by_source.items():
        places: dict[str, int] = {}
        sides = [
            [places.setdefault(json.dumps(row[side]), len(places)) for side in ("left", "right")]
            for row in rows
        ]
        pairs, same = np.array(sides), np.array([row["same"] for row in rows])
        links = sparse.coo_array((np.ones(same.sum()), pairs[same].T), shape=(len(places), len(places)))
        items = connected_components(links, directed=False)[1]
        titles = [
            Title(offer["name"], f"shop{place}", f"{source}{items[place]}", offer.get("brand"))
            for place, offer in enumerate(map(json.loads, places))
        ]
        sources[source] = Source(titles, pairs, same)
    return sources


def train(corpus: Corpus, folder: Path) -> None:
    categories = titles_by_category(Corpus(corpus.folder, None))
    fit(MODELS, [*map(category_pairs, categories.values())], corpus.held_out, folder)
    fit(EXACT, [*map(source_pairs, pair_sources(corpus).values())], corpus.held_out, folder)


def fit(level: Level, parts: Sequence[Labelled], held_out: int | None, folder: Path) -> None:
    """Fit on the composed titles, and on those of these pairs that have no product of the held-out fold."""
    features, *arrays = joined(parts)
    is_known = (arrays[-1] != held_out).all(axis=1)
    known = Labelled(features, *(array[is_known] for array in arrays))
    _, rows, labels, weights, _ = joined([known, composed_pairs(level)])
    signs = [-name.startswith(AGAINST) for name in features]
    trees = boost(rows, labels, weights, TREES[level], monotone_constraints=signs, **OPTIONS[level])
    save_model(level.model, features, folder, exported(trees))


def category_pairs(titles: list[Title]) -> Labelled:
    random = Random(SEED)
    sets = [titles, *small_sets(titles, SMALL_SETS_A_CATEGORY, random)]
    return joined([part for some in sets for part in labelled_pairs(some, MODELS, CORPUS_WEIGHTS)])


def source_pairs(source: Source) -> Labelled:
    differing = {
        frozenset(source.titles[place].product for place in pair) for pair in source.pairs[~source.same]
    }
    sets = [source.titles, *small_sets(source.titles, SMALL_SETS_A_SOURCE, Random(SEED))]
    return joined([part for some in sets for part in labelled_pairs(some, EXACT, CORPUS_WEIGHTS, differing)])


def small_sets(titles: list[Title], count: int, random: Random) -> Iterator[list[Title]]:
    """Yield the offers of a few products with like names, as a search would find them."""
    products = defaultdict(list)
    for title in sorted(titles, key=lambda title: title.name):
        products[title.product].append(title)
    in_order = list(products.values())
    for _ in range(count):
        start, size = random.randrange(len(in_order)), random.choice((2, 3, 4, 6, 10, 30))
        yield sometimes_shopless(
            [title for product in in_order[start : start + size] for title in product], random
        )


@cache
def composed_pairs(level: Level) -> Labelled:
    random, every = Random(SEED), families()
    shapes = [random.choice(SHAPES) for _ in range(COMPOSED_SETS[level])]
    sets = (
        sometimes_shopless(
            list(composed_titles(random.sample(every, count), size, random, exact=level.is_exact)), random
        )
        for count, size in [*shapes, *[(len(every), 6)] * 3]
    )
    families_of_two = (
        list(composed_titles([random.choice(every)], 2, random, exact=level.is_exact))
        for _ in range(TINY_SETS[level])
    )
    tiny = (random.sample(titles, min(len(titles), random.choice((2, 2, 3)))) for titles in families_of_two)
    return joined(
        [part for titles in chain(sets, tiny) for part in labelled_pairs(titles, level, COMPOSED_WEIGHTS)]
    )


def sometimes_shopless(titles: list[Title], random: Random) -> list[Title]:
    return [title._replace(site=None) for title in titles] if random.random() < NO_SHOPS else titles


def labelled_pairs(
    titles: list[Title],
    level: Level,
    weights: Mapping[Level, tuple[float, float]],
    differing: set[frozenset[object]] | None = None,
) -> Iterator[Labelled]:
    """Yield the pairs that a model would have to decide. `differing` are the products known to differ."""
    if not titles[1:]:
        return
    pairs = Pairs(Index(read_offers(title._asdict() for title in titles), is_exact=level.is_exact))
    products = numbered(title.product for title in titles)[pairs.sides]
    folds = np.array([fold_of(str(title.product)) for title in titles])[pairs.sides.T]
    for batch, (features, rows) in zip(pairs.batches, feature_batches(pairs), strict=True):
        labels = products[0, batch] == products[1, batch]
        own = np.where(labels, *weights[level])
        is_minor = ~labels & (pairs.gram_cosines[batch] < UNLIKE[level])
        if differing is not None and len(titles) > LARGE_SET:
            compared = (frozenset(titles[side].product for side in pair) for pair in pairs.sides[:, batch].T)
            is_minor = ~labels & np.array([pair not in differing for pair in compared])
            own[is_minor] = UNLABELLED_WEIGHT
        is_sampled = is_minor & (len(titles) > LARGE_SET)
        own[is_sampled] *= SAMPLING[level] if level.is_exact else 1
        kept = ~is_sampled | (np.arange(len(labels)) % SAMPLING[level] == 0)
        yield Labelled(features, rows[kept], labels[kept], own[kept], folds[batch][kept])


def joined(parts: Sequence[Labelled]) -> Labelled:
    features, *arrays = zip(*parts, strict=True)
    return Labelled(features[0], *map(np.concatenate, arrays))
