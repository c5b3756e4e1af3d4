"""Name and value pairs: the mean over each site's pages, then over sites."""

from collections import defaultdict
from collections.abc import Iterator
from statistics import fmean

from benchmarks.figures import Figure, Run, squeezed


def figures(run: Run) -> Iterator[Figure]:
    recalls, precisions = [], []
    for example, result in run.results("specs"):
        if wanted := {squeezed(name + value) for name, value in example.labels["attributes"] or ()}:
            given = {squeezed(attribute["name"] + attribute["value"]) for attribute in result.attributes}
            recalls.append((len(given & wanted) / len(wanted), example, str(sorted(wanted - given)[:4])))
            precisions.append(
                (len(given & wanted) / (len(given) or 1), example, str(sorted(given - wanted)[:4]))
            )
    for name, pages in (("recall", recalls), ("precision", precisions)):
        sites = defaultdict(list)
        for score, example, _ in pages:
            sites[example.labels["site"]].append(score)
        yield Figure(
            f"attributes: {name}", fmean(map(fmean, sites.values())) if sites else float("nan"), pages
        )
