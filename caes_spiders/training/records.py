"""Fit the ranker that finds a page's main list."""

from pathlib import Path

from caes_spiders.analysis.ranking import Features
from caes_spiders.extractors.records.ranking import largest_regions, region_features
from caes_spiders.training.composed import composed_examples
from caes_spiders.training.corpus import Corpus, Example
from caes_spiders.training.fitting import fit_ranker
from caes_spiders.training.readings import located
from caes_spiders.training.scores import records_f1

PENALTY = 1.5
PRIOR = {"any": 5, "priced": 2, "pictured": 1, "content": 2, "furniture": -2, "rows of another": -2}
# Regions this close to a page's best one are right too. A page whose best is poor teaches nothing.
MARGIN, LEAST_BEST = 0.04, 0.6


def train(corpus: Corpus, folder: Path) -> None:
    examples = corpus.examples("records") + [e for e in composed_examples(corpus) if e.labels["records"]]
    fit_ranker("records", [labelled_regions(example, folder) for example in examples], folder, PENALTY, PRIOR)


def labelled_regions(example: Example, folder: Path) -> tuple[list[Features], list[bool]]:
    reading = located(example, folder)
    page, content = reading.page, reading.content
    regions = largest_regions(page, content)
    texts = (
        ["".join(page.outline.runs[run] for run in page.runs_of(*span)) for span in region.spans]
        for region in regions
    )
    scores = [records_f1(records, example.labels["records"]) for records in texts]
    if max(scores, default=0) < LEAST_BEST:
        return [], []
    return region_features(page, content, regions), [score >= max(scores) - MARGIN for score in scores]
