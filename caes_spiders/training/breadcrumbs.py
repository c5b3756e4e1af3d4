"""Fit the scorer of breadcrumb trails: on labelled trails, and on whole pages that declare their own."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from caes_spiders.fields.breadcrumbs.declared_trail import declared_trails
from caes_spiders.fields.breadcrumbs.trails import likeness, trail_candidates
from caes_spiders.fields.candidates.candidate import identity
from caes_spiders.training.candidates import Choice, fit_weights, save_scorer
from caes_spiders.training.corpus import Corpus, Example
from caes_spiders.training.readings import located

PENALTY = 1.0
PRIOR = {
    "any": -1, "declared": 2, "named": 3, "like declared": 2, "opens with home": 1, "ends with title": 1,
    "arrows": 1, "in footer": -1, "numbered": -2, "too deep": -2, "long section": -2,
}  # fmt: skip
WHOLE_PAGE_SETS = ("shops", "shop_lists", "news", "products")
# A shown trail this like the declared one is the page's trail.
LEAST_LIKENESS = 0.6
# A page that neither declares a trail nor names one probably has none, and teaches that with this weight.
PRESUMED_WEIGHT = 0.5
SMALL_PAGE = """<html><head><title>Page</title></head><body><header><a href="/">Shop</a></header>{}
<main><h1>Page</h1><p>This page has one paragraph, under its heading.</p></main></body></html>"""


@dataclass(frozen=True)
class TrailExample(Example):
    """A trail's element, set in a small page."""

    def html(self) -> str:
        return SMALL_PAGE.format(super().html())


def trail_examples(examples: list[Example]) -> list[Example]:
    return [TrailExample(example.set_name, example.path, example.labels) for example in examples]


def right_names(example: Example) -> list[str]:
    return [identity(crumb["name"]) for crumb in example.labels["breadcrumbs"] if crumb["name"]]


def train(corpus: Corpus, folder: Path) -> None:
    choices = [labelled_choice(example, folder) for example in trail_examples(corpus.examples("breadcrumbs"))]
    for name in WHOLE_PAGE_SETS:
        choices += [choice for example in corpus.examples(name) for choice in own_choices(example, folder)]
    save_scorer("breadcrumbs", {"breadcrumbs": fit_weights(choices, PRIOR, PENALTY)}, folder)


def labelled_choice(example: Example, folder: Path) -> Choice:
    trails = trail_candidates(located(example, folder))
    right = [
        [identity(crumb["name"]) for crumb in trail] == right_names(example) for trail in trails.values()
    ]
    return Choice.among(list(trails), right, example.group, weight=any(right))


def own_choices(example: Example, folder: Path) -> Iterator[Choice]:
    """Yield what a whole page teaches: with its markup, and as it would be without."""
    reading = located(example, folder)
    declared, shown = declared_trails(reading.page), trail_candidates(reading, with_declared=False)
    if not declared:
        if not any(candidate.source == "named" for candidate in shown):
            yield Choice.among(list(shown), [False] * len(shown), example.group, PRESUMED_WEIGHT)
        return
    fits = {one.value: max(likeness(trail, other) for other in declared) for one, trail in shown.items()}
    right = {value for value, fit in fits.items() if fit >= max(LEAST_LIKENESS, *fits.values())}
    if right:
        yield Choice.among(list(shown), [one.value in right for one in shown], example.group)
    every = list(trail_candidates(reading))
    is_right = [one.value in right if right else one.source == "declared" for one in every]
    yield Choice.among(every, is_right, example.group)
