"""Differential extraction, and how steady templates are on the other sets' sites."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from statistics import fmean

from benchmarks.figures import Figure, Run, mean_figure, squeezed
from caes_spiders import Result, extract_site
from caes_spiders.training.corpus import Example


def by_site(run: Run, set_name: str) -> Iterator[list[tuple[Example, Result]]]:
    sites = defaultdict(list)
    for example in run.examples(set_name):
        sites[example.labels["site"]].append(example)
    for examples in (examples for examples in sites.values() if len(examples) > 1):
        results = extract_site([(e.html(), e.url) for e in examples], profile=run.profile(examples[0]))
        yield list(zip(examples, results, strict=True))


def figures(run: Run) -> Iterator[Figure]:
    shares = []
    for pages in by_site(run, "sites"):
        for name in sorted({name for example, _ in pages for name in example.labels["fields"]}):
            asked = [
                (set(map(squeezed, e.labels["fields"][name])), r)
                for e, r in pages
                if e.labels["fields"].get(name)
            ]
            hits = Counter(
                label for right, r in asked for label, value in r.fields.items() if squeezed(value) in right
            )
            shares.append(
                (max(hits.values(), default=0) / len(asked), pages[0][0], f"{name}: {hits.most_common(2)}")
            )
    yield mean_figure("fields", shares)
    results = [pair for name in ("products", "specs") for pages in by_site(run, name) for pair in pages]
    yield mean_figure("shops' pages with fields", [(bool(r.fields), e, str(r.template)) for e, r in results])
    labelled = [(e, r) for e, r in results if e.labels.get("attributes") and r.template]
    found = [({squeezed(n + v) for n, v in r.fields.items()}, e) for e, r in labelled]
    yield mean_figure(
        "specifications among fields",
        [(fmean(squeezed(n + v) in given for n, v in e.labels["attributes"]), e, "") for given, e in found],
    )
