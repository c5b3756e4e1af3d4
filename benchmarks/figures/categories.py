"""Page type and topic."""

from collections.abc import Iterator

from benchmarks.figures import Figure, Run, answer_figure, mean_figure
from caes_spiders import extract
from caes_spiders.training.corpus import Example

THREE_TYPES = ("product", "product_list", "review")


def true_type(example: Example) -> str:
    return "review" if example.labels.get("review") else example.labels["page_type"]


def figures(run: Run) -> Iterator[Figure]:
    content = run.results("content")
    yield type_figure("type", content)
    yield type_figure(
        "type with no URL",
        [(e, extract(e.html(), extractors=[], profile=run.profile(e))) for e, _ in content],
    )
    yield mean_figure(
        "products typed as product",
        [(r.page_type == "product", e, str(r.page_type)) for e, r in run.results("products")],
    )
    three = [
        (e, max(THREE_TYPES, key=lambda kind: r.page_types.get(kind, 0)))
        for e, r in content
        if true_type(e) in THREE_TYPES
    ]
    yield mean_figure("three-way", [(given == true_type(e), e, given) for e, given in three])
    judged = [
        (e, r)
        for e, r in content
        if e.labels["page_type"] == "article" and e.labels.get("review") is not None
    ]
    yield answer_figure(
        "review", [(e, r.page_type == "review" or None, [True] * e.labels["review"]) for e, r in judged]
    )
    for name in ("content", "specs"):
        pages = [
            (r.topic in e.labels["topics"], e, f"{r.topic} for {e.labels['topics']}: {r.title}")
            for e, r in run.results(name)
            if e.labels.get("topics")
        ]
        yield mean_figure(f"topic on {name}", pages)
    sure = [max(r.page_types.values(), default=0) for _, r in content]
    yield Figure("type: mean confidence", sum(sure) / len(sure))


def type_figure(name: str, results: list) -> Figure:
    given = [(e, "article" if r.page_type == "review" else r.page_type) for e, r in results]
    return mean_figure(
        name, [(kind == e.labels["page_type"], e, f"{kind} for {e.labels['page_type']}") for e, kind in given]
    )
