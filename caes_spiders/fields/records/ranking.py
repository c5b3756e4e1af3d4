"""Which region is the page's main list."""

import numpy as np
from numpy.typing import NDArray

from caes_spiders.classify.view import Reading
from caes_spiders.fields.candidates import Candidate, Features, load_scorer
from caes_spiders.fields.records.drawn_records import box_regions, in_reading_order
from caes_spiders.fields.records.region_features import region_features
from caes_spiders.fields.records.regions import Region, candidate_regions
from caes_spiders.fields.records.totals import RecordRow, Totals
from caes_spiders.page import Inside
from caes_spiders.page.money import priced_blocks
from caes_spiders.page.numbering import as_array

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
    page, priced = reading.page, priced_blocks(reading.page)
    if not (regions := largest_regions(reading, priced)):
        return {}
    rows = region_features(page, Totals(page, reading.content, priced, regions), regions)
    return {Candidate("region", str(place), "tree", row): regions[place] for place, row in enumerate(rows)}


def largest_regions(reading: Reading, priced: NDArray[np.bool_]) -> list[Region]:
    """Return the regions with the most text beyond their longest record, menus aside."""
    page, measures = reading.page, reading.page.measures
    worth = measures.lengths * (BASE_WORTH + reading.content.scores) * (measures.share(Inside.NAV) < 0.5)
    found = candidate_regions(page, measures.node_sums(worth), measures.node_sums(priced) > 0)
    if not (found := [*found, *box_regions(page)]):
        return []
    row, runs = RecordRow(found), page.outline.runs
    # What stands before each node, and before the page's end.
    characters = as_array([0, *map(len, runs)]).cumsum()[np.append(measures.node_starts, len(runs))]
    before = np.append(0, worth.cumsum())[np.append(measures.node_low, measures.count)]
    lengths = row.sum(characters[row.ends] - characters[row.firsts])
    sizes = row.beyond_largest(before[row.ends] - before[row.firsts])
    kept = np.flatnonzero((lengths >= LEAST_RECORD_LENGTH * row.counts) & (sizes != 0))
    return [found[place] for place in kept[np.argsort(-sizes[kept], kind="stable")[:MAX_CANDIDATES]].tolist()]
