"""Quality figures, cross-validated by site: `python -m benchmarks.quality CORPUS`."""

import argparse
import sys
import tempfile
import tomllib
from concurrent.futures import ProcessPoolExecutor
from importlib import import_module
from itertools import repeat
from pathlib import Path

from benchmarks.figures import Figure, Run
from caes_spiders.training.corpus import FOLDS, Corpus
from caes_spiders.training.shipped import TRAINERS, train_models

GROUPS = (
    "text",
    "categories",
    "thesis",
    "product",
    "attributes",
    "records",
    "next_page",
    "fields",
    "matching",
    "peers",
)


def parse_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.quality", description=__doc__)
    parser.add_argument("corpus", type=Path)
    parser.add_argument("--figures", nargs="*", choices=GROUPS, default=GROUPS)
    parser.add_argument("--folds", nargs="+", type=int, choices=range(FOLDS), default=list(range(FOLDS)))
    parser.add_argument("--models", type=Path, help="keep each fold's models in this folder between runs")
    parser.add_argument("--train", nargs="*", choices=TRAINERS, default=TRAINERS, help="fit only these again")
    parser.add_argument("--jobs", type=int, default=1, help="folds to fit at once")
    parser.add_argument("--worst", type=int, default=0, metavar="N", help="list each figure's N worst pages")
    parser.add_argument(
        "--floors", type=Path, help="fail where a figure is under its floor in this TOML file"
    )
    options = parser.parse_args()
    if not options.models and set(options.train) != set(TRAINERS):
        parser.error("--train needs --models: the shipped models have seen these sites")
    return options


def report(figure: Figure, worst: int) -> None:
    print(f"{figure.name:<44}{figure.value:.3f}", flush=True)
    for score, example, note in sorted(figure.pages, key=lambda page: page[0])[:worst]:
        if score < 1:
            print(
                f"    {score:.2f} {example.set_name}/{example.labels['file']} {example.labels['site']} {note}"
            )


def main() -> None:
    options = parse_options()
    values = {}
    with tempfile.TemporaryDirectory() as scratch:
        models = options.models or Path(scratch)
        corpora = [Corpus(options.corpus, held_out=fold) for fold in options.folds]
        folders = [models / str(fold) for fold in options.folds]
        with ProcessPoolExecutor(options.jobs) as pool:
            list(pool.map(train_models, corpora, folders, repeat(options.train)))
        run = Run(Corpus(options.corpus), models, options.folds)
        for group in options.figures:
            for figure in import_module(f"benchmarks.figures.{group}").figures(run):
                report(figure, options.worst)
                values[figure.name] = figure.value
    floors = tomllib.loads(options.floors.read_text(encoding="utf-8")) if options.floors else {}
    if low := [f"{name} ({floor})" for name, floor in floors.items() if not values.get(name, 0) >= floor]:
        sys.exit(f"Under the floor: {', '.join(low)}")


if __name__ == "__main__":
    main()
