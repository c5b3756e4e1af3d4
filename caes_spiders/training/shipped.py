"""Retrain the shipped models from a corpus: `python -m caes_spiders.training CORPUS`."""

from collections.abc import Sequence
from importlib import import_module
from pathlib import Path

from caes_spiders.training.corpus import Corpus

# Each is a module here with `train(corpus, folder)`. Later ones read the earlier ones' models.
TRAINERS = (
    "blocks",
    "authors",
    "layout",
    "page_type",
    "topic",
    "product",
    "records",
    "next_page",
    "breadcrumbs",
    "taught",
    "named",
    "matching",
)


def train_models(corpus: Corpus, folder: Path, names: Sequence[str] = TRAINERS) -> None:
    """Fit the named models on the corpus, and write them to the folder."""
    for name in sorted(names, key=TRAINERS.index):
        import_module(f"caes_spiders.training.{name}").train(corpus, folder)
