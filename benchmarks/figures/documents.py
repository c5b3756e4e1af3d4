"""Whole pages of manuals, and the tables of PDFs."""

import gzip
from collections import Counter
from collections.abc import Iterator
from itertools import pairwise, zip_longest

from benchmarks.figures import Figure, Run, mean_figure, squeezed
from caes_spiders import extract
from caes_spiders.training.scores import f1

HAS_UNREAD_FOLD = True
# A clean text is at most this many times as long as its label.
CLEAN = 1.05


def figures(run: Run) -> Iterator[Figure]:
    whole, clean = [], []
    for example, result in run.results("manuals"):
        text = squeezed(result.text)
        lost = [block for block in example.labels["blocks"] if squeezed(block) not in text]
        whole.append((not lost, example, "".join(lost[:1])[:80]))
        clean.append((len(text) <= CLEAN * len(squeezed(example.labels["text"])), example, ""))
    yield mean_figure("whole pages", whole)
    yield mean_figure("clean pages", clean)
    scores = []
    for example in run.examples("tables"):
        result = extract(gzip.decompress(example.path.read_bytes()), profile=run.profile(example))
        given = neighbours([table["rows"] for table in result.tables])
        wanted = neighbours(example.labels["tables"])
        scores.append((f1((given & wanted).total(), given.total(), wanted.total()), example, ""))
    yield mean_figure("tables", scores)


def neighbours(tables: list[list[list[str]]]) -> Counter[tuple[str, ...]]:
    """Count each filled cell with its next filled neighbour to the right, and with that below."""
    pairs: Counter[tuple[str, ...]] = Counter()
    for rows in tables:
        for way, lines in (("right", rows), ("below", zip_longest(*rows, fillvalue=""))):
            for line in lines:
                pairs.update((way, a, b) for a, b in pairwise(filter(None, map(squeezed, line))) if a != b)
    return pairs
