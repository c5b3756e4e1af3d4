"""Fields that are asked for by name alone."""

from collections.abc import Iterator
from dataclasses import replace
from statistics import fmean

from benchmarks.figures import Figure, Run, mean_figure, squeezed
from caes_spiders import extract
from caes_spiders.training.corpus import Example

ASKED_OF_A_PAGE = 10


def figures(run: Run) -> Iterator[Figure]:
    labelled = [example for example in run.examples("specs") if example.labels.get("attributes")]
    yield mean_figure("named fields", [score(run, example) for example in labelled])


def score(run: Run, example: Example) -> tuple[float, Example, str]:
    """Ask a page for its first attributes by their names."""
    accepted: dict[str, list[str]] = {}
    for name, value in example.labels["attributes"]:
        accepted.setdefault(" ".join(name.strip(" :").split()), []).append(squeezed(value))
    names = [name for name in accepted if squeezed(name)][:ASKED_OF_A_PAGE]
    extras = extract(example.html(), example.url, profile=replace(run.profile(example), fields=names)).extras
    wrong = {name: extras[name] for name in names if squeezed(extras[name]) not in accepted[name]}
    return fmean(name not in wrong for name in names), example, str(wrong)
