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
from caes_spiders.training.corpus import FOLDS, UNREAD_FOLD, Corpus
from caes_spiders.training.shipped import TRAINERS, train_models

GROUPS = (
    "text",
    "articles",
    "posts",
    "markdown",
    "documents",
    "categories",
    "families",
    "thesis",
    "product",
    "shops",
    "attributes",
    "records",
    "shop_lists",
    "cards",
    "breadcrumbs",
    "next_page",
    "fields",
    "named",
    "schemas",
    "recipes",
    "taught",
    "matching",
    "exact",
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
    parser.add_argument("--unread", action="store_true", help="add a column for the unread fold")
    parser.add_argument(
        "--floors", type=Path, help="fail where a figure is under its floor in this TOML file"
    )
    options = parser.parse_args()
    if not options.models and set(options.train) != set(TRAINERS):
        parser.error("--train needs --models: the shipped models have seen these sites")
    if options.unread and UNREAD_FOLD not in options.folds:
        parser.error(f"--unread needs fold {UNREAD_FOLD} among --folds")
    return options


def report(figure: Figure, unread_value: float | None, worst: int) -> None:
    beside = "" if unread_value is None else f"   unread {unread_value:.3f}"
    print(f"{figure.name:<44}{figure.value:.3f}{beside}", flush=True)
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
        unread_run = Run(run.corpus, models, [UNREAD_FOLD], unread=True)
        for group in options.figures:
            module = import_module(f"benchmarks.figures.{group}")
            has_unread = options.unread and getattr(module, "HAS_UNREAD_FOLD", False)
            unread = {one.name: one.value for one in module.figures(unread_run)} if has_unread else {}
            for figure in module.figures(run):
                report(figure, unread.get(figure.name), options.worst)
                values[figure.name] = figure.value
    floors = tomllib.loads(options.floors.read_text(encoding="utf-8")) if options.floors else {}
    if low := [f"{name} ({floor})" for name, floor in floors.items() if not values.get(name, 0) >= floor]:
        sys.exit(f"Under the floor: {', '.join(low)}")


if __name__ == "__main__":
    main()
