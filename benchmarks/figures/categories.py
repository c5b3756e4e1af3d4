"""Page type and topic."""

import tomllib
from collections.abc import Iterator
from pathlib import Path

from benchmarks.figures import Figure, Run, answer_figure, mean_figure
from caes_spiders import extract
from caes_spiders.training.corpus import Example

SHOP_TOPICS = Path(__file__).parents[1] / "shop_topics.toml"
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
        yield from topic_figures(name, [(e, r, e.labels.get("topics")) for e, r in run.results(name)])
    listed = tomllib.loads(SHOP_TOPICS.read_text(encoding="utf-8"))
    shops = [
        (e, extract(e.html(), url=e.url, extractors=[], profile=run.profile(e)), topics)
        for e in run.examples("shops")
        if (topics := [topic for topic, pages in listed.items() if e.path.name.partition(".")[0] in pages])
    ]
    yield from topic_figures("shops", shops)
    sure = [max(r.page_types.values(), default=0) for _, r in content]
    yield Figure("type: mean confidence", sum(sure) / len(sure))


def topic_figures(name: str, results: list) -> Iterator[Figure]:
    """Yield the share of pages with an accepted topic, and the share with that or an empty one."""
    judged = [(e, r.topic or "none", topics, r.title) for e, r, topics in results if topics]
    for figure, allowed in ((f"topic on {name}", []), (f"topic on {name}: right or empty", ["none"])):
        pages = [
            (given in topics + allowed, e, f"{given} for {topics}: {title}")
            for e, given, topics, title in judged
        ]
        yield mean_figure(figure, pages)


def type_figure(name: str, results: list) -> Figure:
    given = [(e, "article" if r.page_type == "review" else r.page_type) for e, r in results]
    return mean_figure(
        name, [(kind == e.labels["page_type"], e, f"{kind} for {e.labels['page_type']}") for e, kind in given]
    )
