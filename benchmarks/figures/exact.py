"""Matching exact items: the F1 of the labelled pairs that fall in one group, as the mean of the sources.

A source is matched whole. Each fold's model answers for the pairs whose first item it has not seen.
"""

from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

import numpy as np

from benchmarks.figures import Figure, Run
from benchmarks.figures.matching import scores
from caes_spiders.offers.matching import EXACT, group_offers
from caes_spiders.offers.matching.offer_fields import read_offers
from caes_spiders.training import matching
from caes_spiders.training.corpus import UNREAD_FOLD, fold_of

HAS_UNREAD_FOLD = True


def figures(run: Run) -> Iterator[Figure]:
    folds = [fold for fold in run.folds if (fold == UNREAD_FOLD) == run.unread]
    sources = matching.pair_sources(run.corpus)
    counts = {
        name: np.sum([pair_counts(source, run.models / str(fold), [fold]) for fold in folds], axis=0)
        for name, source in sources.items()
    }
    yield from scores("exact pairs", list(counts.values()))
    yield from (next(scores(f"exact pairs, {name}", [own])) for name, own in counts.items())
    models = fitted_without_sources(run, sources)
    left_out = [pair_counts(source, models[name], folds) for name, source in sources.items()]
    yield from scores("exact pairs, source left out", left_out)


def fitted_without_sources(run: Run, sources: Mapping[str, matching.Source]) -> dict[str, Path]:
    """Return, for each source, the folder of a model that has not seen it. Those on disk are kept."""
    folders = {name: run.models / f"without-{name}" for name in sources}
    if not all((folder / f"{EXACT.model}.npz").is_file() for folder in folders.values()):
        pairs = {name: matching.source_pairs(source) for name, source in sources.items()}
        for name, folder in folders.items():
            others = [pairs[other] for other in pairs if other != name]
            matching.fit(EXACT, others, UNREAD_FOLD, folder)
    return folders


def pair_counts(source: matching.Source, models: Path, folds: Sequence[int]) -> list[int]:
    """Return how many of these folds' pairs were rightly matched, were matched, and are matches."""
    groups = np.zeros(len(source.titles), dtype=np.intp)
    offers = read_offers(title._asdict() for title in source.titles)
    for number, members in enumerate(group_offers(offers, models=models, level=EXACT)):
        groups[members] = number
    is_scored = np.isin([fold_of(str(source.titles[first].product)) for first in source.pairs[:, 0]], folds)
    (firsts, seconds), same = groups[source.pairs[is_scored]].T, source.same[is_scored]
    return [int(np.sum(one)) for one in ((firsts == seconds) & same, firsts == seconds, same)]
