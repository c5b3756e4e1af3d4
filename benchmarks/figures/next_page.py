"""The link to the next page."""

from collections.abc import Iterator

from benchmarks.figures import Figure, Run, answer_figure


def figures(run: Run) -> Iterator[Figure]:
    yield answer_figure(
        "next page", [(e, result.next_page, e.labels["next_page"]) for e, result in run.results("pagination")]
    )
