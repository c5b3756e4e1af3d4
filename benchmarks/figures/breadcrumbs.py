"""Breadcrumbs: labelled trails in a small page, and the shown trails of whole pages that declare one."""

from collections.abc import Iterator

from benchmarks.figures import Figure, Run, mean_figure, squeezed
from caes_spiders import extract
from caes_spiders.fields.breadcrumbs.declared_trail import declared_trails
from caes_spiders.fields.breadcrumbs.trails import joined, likeness
from caes_spiders.training.breadcrumbs import LEAST_LIKENESS, trail_examples
from caes_spiders.training.shop_labels import without_markup


def figures(run: Run) -> Iterator[Figure]:
    pages = []
    for example in trail_examples(run.examples("breadcrumbs")):
        trail = extract(example.html(), url=example.url, profile=run.profile(example)).breadcrumbs
        given, wanted = (
            [name for crumb in crumbs if (name := squeezed(crumb["name"]))]
            for crumbs in (trail, example.labels["breadcrumbs"])
        )
        pages.append((float(given == wanted), example, f"{given} for {wanted}"))
    yield mean_figure("breadcrumbs", pages)

    found, agreeing = [], []
    for example in run.examples("shops"):
        if declared := declared_trails(example.page()):
            html = without_markup(example.html())
            trail = extract(html, url=example.url, extractors=[], profile=run.profile(example)).breadcrumbs
            found.append((float(bool(trail)), example, joined(declared[0])))
            if trail:
                agrees = max(likeness(trail, other) for other in declared) >= LEAST_LIKENESS
                agreeing.append((float(agrees), example, f"{joined(trail)} for {joined(declared[0])}"))
    yield mean_figure("breadcrumbs without markup: found", found)
    yield mean_figure("breadcrumbs without markup: as declared", agreeing)
