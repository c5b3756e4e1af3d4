"""Which region is the page's main list."""

import numpy as np
from numpy.typing import NDArray

from caes_spiders.classify.view import Reading
from caes_spiders.fields.candidates import Candidate, Features, load_scorer
from caes_spiders.fields.records.drawn_records import box_regions, in_reading_order
from caes_spiders.fields.records.region_features import region_features
from caes_spiders.fields.records.regions import Region, candidate_regions
from caes_spiders.fields.records.totals import Totals
from caes_spiders.page import Inside
from caes_spiders.page.money import priced_blocks

MAX_CANDIDATES = 30
# What a block's text is worth in choosing the candidates, beside its score as content.
BASE_WORTH = 0.15
# A list of fewer characters than this a record is a menu.
LEAST_RECORD_LENGTH = 8
# So is a list of short links that the block model scores below this.
MENU_SCORE = 0.2


def main_region(reading: Reading) -> Region | None:
    candidates = region_candidates(reading)
    ranking = load_scorer("records", reading.profile.models).rank("region", list(candidates))
    if not ranking or is_menu(ranking[0].candidate.features):
        return None
    page, best = reading.page, candidates[ranking[0].candidate]
    return in_reading_order(page, best) if page.outline.boxes else best


def is_menu(row: Features) -> bool:
    return (
        row["all link"] == row["single block"] == 1 and row["short"] > 0.5 and row["mean score"] < MENU_SCORE
    )


def region_candidates(reading: Reading) -> dict[Candidate, Region]:
    priced = priced_blocks(reading.page)
    regions = largest_regions(reading, priced)
    rows = (
        region_features(reading.page, Totals(reading.page, reading.content, priced), regions)
        if regions
        else []
    )
    return {
        Candidate("region", str(place), "tree", {name: float(value) for name, value in row.items()}): region
        for place, (region, row) in enumerate(zip(regions, rows, strict=True))
    }


def largest_regions(reading: Reading, priced: NDArray[np.bool_]) -> list[Region]:
    """Return the regions with the most text beyond their longest record, menus aside."""
    page, measures = reading.page, reading.page.measures
    worth = measures.lengths * (BASE_WORTH + reading.content.scores) * (measures.share(Inside.NAV) < 0.5)
    before = np.concatenate(([0], np.cumsum(worth))).tolist()
    low, high = measures.node_low.tolist(), [*measures.node_low.tolist(), measures.count]
    outline, sized = page.outline, []
    characters = [0, *np.cumsum([len(run) for run in outline.runs]).tolist()]
    starts = [*outline.starts, len(outline.runs)]
    found = candidate_regions(
        page, measures.node_sums(worth).tolist(), (measures.node_sums(priced) > 0).tolist()
    )
    for region in (*found, *box_regions(page)):
        length = sum(characters[starts[end]] - characters[starts[first]] for first, end in region.spans)
        sizes = [before[high[end]] - before[low[first]] for first, end in region.spans]
        if length >= LEAST_RECORD_LENGTH * len(sizes) and (size := sum(sizes) - max(sizes)):
            sized.append((size, region))
    return [region for _, region in sorted(sized, key=lambda pair: -pair[0])[:MAX_CANDIDATES]]
