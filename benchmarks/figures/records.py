"""The main list."""

from collections.abc import Iterator

from benchmarks.figures import Figure, Run, mean_figure
from caes_spiders.training.scores import records_f1


def figures(run: Run) -> Iterator[Figure]:
    pages = []
    for example, result in run.results("records"):
        rows, texts = example.labels["records"], [record["text"] for record in result.records]
        pages.append(
            (records_f1(texts, rows), example, f"{len(texts)} for {len(rows)}, as {result.page_type}")
        )
    yield mean_figure("records", pages)
