"""Main text, snippets, metadata, and false problems."""

from collections.abc import Iterable, Iterator

from benchmarks.figures import Figure, Run, mean_figure, squeezed
from caes_spiders.training.corpus import Example
from caes_spiders.training.scores import f1, words, words_f1

# A page whose labelled text has more words than this has real content.
REAL_CONTENT = 50


def figures(run: Run) -> Iterator[Figure]:
    results = run.results("content")
    yield from text_figures("text", [(example, result.text) for example, result in results])
    yield snippet_figure(
        "snippets", [(example, result.text) for example, result in run.results("multilingual")]
    )
    for name in ("title", "author", "published"):
        pairs = [(e, getattr(result, name), e.labels[name]) for e, result in results if e.labels.get(name)]
        length = 8 if name == "published" else None
        yield mean_figure(
            name,
            [
                (squeezed(given)[:length] == squeezed(right)[:length], e, f"{given} for {right}")
                for e, given, right in pairs
            ],
        )
    real = (
        [pair for pair in results if words(pair[0].labels["text"]).total() > REAL_CONTENT]
        + run.results("products")
        + run.results("multilingual")
    )
    yield mean_figure(
        "real pages with no problem", [(result.problem is None, e, str(result.problem)) for e, result in real]
    )


def text_figures(name: str, texts: list[tuple[Example, str | None]]) -> Iterator[Figure]:
    pages = [(words_f1(words(text), words(e.labels["text"])), e, e.labels["page_type"]) for e, text in texts]
    yield mean_figure(name, pages)
    for kind in sorted({kind for _, _, kind in pages}):
        yield mean_figure(f"{name} on {kind}", [page for page in pages if page[2] == kind])


def snippet_figure(name: str, texts: Iterable[tuple[Example, str | None]]) -> Figure:
    right = wrong = wanted = 0
    for example, text in texts:
        folded = " ".join((text or "").split())
        right += sum(" ".join(snippet.split()) in folded for snippet in example.labels["with"])
        wrong += sum(" ".join(snippet.split()) in folded for snippet in example.labels["without"])
        wanted += len(example.labels["with"])
    return Figure(name, f1(right, right + wrong, wanted))
