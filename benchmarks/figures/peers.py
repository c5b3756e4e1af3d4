"""trafilatura on the same pages, with its default options."""

from collections.abc import Iterator

import trafilatura

from benchmarks.figures import Figure, Run
from benchmarks.figures.text import snippet_figure, text_figures


def figures(run: Run) -> Iterator[Figure]:
    content, multilingual = (
        [(example, trafilatura.extract(example.html(), url=example.url)) for example in run.examples(name)]
        for name in ("content", "multilingual")
    )
    yield from text_figures("trafilatura: text", content)
    yield snippet_figure("trafilatura: snippets", multilingual)
