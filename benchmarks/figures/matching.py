"""Matching offers into products, over all pairs of `specs` pages."""

import tomllib
from collections.abc import Iterable, Iterator
from itertools import combinations
from pathlib import Path

from benchmarks.figures import Figure, Run
from caes_spiders import extract
from caes_spiders.knowledge.comparison.matching import match_offers

LABELS = Path(__file__).parents[1] / "same_products.toml"


def pairs_in(groups: Iterable[Iterable[str]]) -> set[tuple[str, str]]:
    return {pair for group in groups for pair in combinations(sorted(group), 2)}


def figures(run: Run) -> Iterator[Figure]:
    """No model is fitted on these pages, so all of them count, with the shipped models."""
    examples, offers = {}, []
    for example in run.corpus.examples("specs"):
        result = extract(example.html(), example.url)
        if result.product and result.product["name"]:
            examples[example.path.name.split(".")[0]] = example
            offers.append({**result.product, "attributes": result.attributes})
    names, labels = list(examples), tomllib.loads(LABELS.read_text(encoding="utf-8"))
    same = pairs_in(labels["same"])
    merged = pairs_in([names[index] for index in group] for group in match_offers(offers))
    merged -= pairs_in(labels["doubtful"]) - same
    for name, whole in (("precision", merged), ("recall", same)):
        faults = [(0, examples[a], f"and {b}") for a, b in whole - (merged & same) if a in examples]
        yield Figure(f"matching: {name}", len(merged & same) / (len(whole) or 1), faults)
