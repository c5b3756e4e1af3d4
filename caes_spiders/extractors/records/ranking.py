"""Which region is the page's main list, rather than a menu, a filter or a footer."""

import math
import re

import numpy as np

from caes_spiders.analysis.content.selection import Content
from caes_spiders.analysis.ranking import Features, chances
from caes_spiders.analysis.view import Reading
from caes_spiders.extractors.records.boxes import box_regions, drawn_share, in_reading_order
from caes_spiders.extractors.records.regions import Region, candidate_regions
from caes_spiders.extractors.records.totals import Totals, middle
from caes_spiders.page import Inside, Page

ITEM_NAME = re.compile(
    r"result|product|item|card|post|listing|article|entry|thread|topic|tile|offer|story", re.IGNORECASE
)
OTHER_NAME = re.compile(
    r"menu|nav|filter|facet|foot|refine|side|widget|slide|carousel|related|tab\b", re.IGNORECASE
)
MAX_CANDIDATES = 30
# On a rendered page, a region that covers all of it gains this much in log-odds.
DRAWN_WEIGHT = 12
# The labelled lists hold few modern shops, whose long advice texts rival their goods. So a grid of at least
# this many priced, pictured links gains this much against a region without prices.
LEAST_GRID, GRID_WEIGHT = 6, 2
# A list of fewer characters than this a record is a menu.
LEAST_RECORD_LENGTH = 8
# So is a list of short links that the block model scores below this.
MENU_SCORE = 0.2


def main_region(reading: Reading) -> Region | None:
    page, content, profile = reading.page, reading.content, reading.profile
    regions = largest_regions(page, content)
    if not regions:
        return None
    features = region_features(page, content, regions)
    odds = np.array(chances("records", features, profile.models))
    if page.outline.boxes:
        odds *= np.exp([DRAWN_WEIGHT * drawn_share(page, region) for region in regions])
    if features[int(np.argmax(odds))]["priced"] < 0.5:
        odds *= np.exp([GRID_WEIGHT * is_shop_grid(row) for row in features])
    best, row = regions[place := int(np.argmax(odds))], features[place]
    if row["all link"] == row["single block"] == 1 and row["short"] > 0.5 and row["mean score"] < MENU_SCORE:
        return None
    return in_reading_order(page, best) if page.outline.boxes else best


def is_shop_grid(row: Features) -> bool:
    is_goods = min(row["priced"], row["pictured"], row["linked"]) > 0.8
    return bool(is_goods and row["count"] >= math.log(LEAST_GRID) and not row["other name"])


def largest_regions(page: Page, content: Content) -> list[Region]:
    """Return the regions with the most text beyond their longest record, menus aside."""
    measures = page.measures
    worth = measures.lengths * (0.15 + content.scores) * (measures.share(Inside.NAV) < 0.5)
    before = np.concatenate(([0], np.cumsum(worth))).tolist()
    low, high = measures.node_low.tolist(), [*measures.node_low.tolist(), measures.count]
    outline, sized = page.outline, []
    characters = [0, *np.cumsum([len(run) for run in outline.runs]).tolist()]
    starts = [*outline.starts, len(outline.runs)]
    for region in (*candidate_regions(page), *box_regions(page)):
        length = sum(characters[starts[end]] - characters[starts[first]] for first, end in region.spans)
        sizes = [before[high[end]] - before[low[first]] for first, end in region.spans]
        if length >= LEAST_RECORD_LENGTH * len(sizes) and (size := sum(sizes) - max(sizes)):
            sized.append((size, region))
    return [region for _, region in sorted(sized, key=lambda pair: -pair[0])[:MAX_CANDIDATES]]


def region_features(page: Page, content: Content, regions: list[Region]) -> list[Features]:
    totals = Totals(page, content)
    rows = [own_features(page, region, totals) for region in regions]
    covers = np.array([totals.covered(region) for region in regions], dtype=np.float32)
    overlap = (covers * page.measures.lengths) @ covers.T
    # `part[a, b]` is how much of region a's text region b has too.
    part, counts = (
        overlap / (overlap.diagonal()[:, None] + 1),
        np.array([len(region.spans) for region in regions]),
    )
    ratio = counts[None, :] / counts[:, None]
    sound = np.array([row["headed"] + row["linked"] > 0.9 and row["single block"] < 0.5 for row in rows])
    relations = {
        "rows of another": ((part > 0.85) & (ratio > 1.5) & sound).any(axis=1),
        "inside another": ((part > 0.9) & (part.T < 0.93) & (abs(ratio - 1) < 0.15)).any(axis=1),
        "slice of another": ((part > 0.9) & (ratio > 1.1) & (abs(part.T * ratio - 1) < 0.25)).any(axis=1),
        "cells of another": ((part > 0.9) & (ratio < 0.6) & (counts > 4) & sound).any(axis=1),
    }
    most = {name: max(row[name] for row in rows) + 1e-6 for name in ("text", "content")}
    for index, row in enumerate(rows):
        row |= {name: float(holds[index]) for name, holds in relations.items()}
        row |= {name: row[name] / best for name, best in most.items()}
        row["log content"] = math.log(row["content"] + 0.02) / 2
    return list(rows)


def own_features(page: Page, region: Region, totals: Totals) -> dict[str, float]:
    measures, outline = page.measures, page.outline
    firsts, sums = np.array(region.spans)[:, 0], totals.by_record(region)
    lengths, count = sums["length"] + 1, len(firsts)
    total = lengths.sum()
    first = int(firsts[count // 2])
    names = f"{outline.classes[first][:100]} {outline.classes[outline.parents[first]][:100]}"
    openings = {outline.runs[outline.starts[node]][:40] for node in firsts[:30].tolist()}
    return {
        "any": 1.0,
        "count": math.log(count),
        "few": count < 4,
        "very many": math.log1p(max(count - 50, 0) / 50),
        "round count": count % 5 == 0 or count % 12 == 0,
        "text": total - lengths.max(),
        "content": sums["content"].sum() - sums["content"].max(),
        "mean score": sums["content"].sum() / total,
        "length": math.log(middle(lengths)) / 2,
        "short": np.mean(lengths < 30),
        "long": math.log1p(middle(lengths) / 500),
        "spread": np.log(lengths).std(),
        "blocks": math.log(middle(sums["blocks"]) + 1),
        "single block": np.mean(sums["blocks"] < 2),
        "link share": sums["link"].sum() / total,
        "all link": np.mean(sums["link"] > 0.9 * sums["length"]),
        "linked": np.mean(sums["a"] > 0),
        "many links": math.log1p(middle(sums["a"]) / 6),
        "pictured": np.mean(sums["img"] > 0),
        "many pictures": math.log1p(middle(sums["img"]) / 3),
        "priced": np.mean(sums["money"] > 0),
        "headed": np.mean(sums["heading"] > 0),
        "many headings": np.mean(sums["heading"] > 2.5),
        "digits": np.mean(sums["digit"] > 0),
        "furniture": sums["furniture"].sum() / total,
        "hidden": sums["hidden"].sum() / total,
        "fields": np.mean(sums["input"] > 0),
        "likeness": region.likeness,
        "varied": len(openings) / min(count, 30),
        "late": measures.node_low[firsts[0]] / measures.count,
        "item name": ITEM_NAME.search(names) is not None,
        "other name": OTHER_NAME.search(names) is not None,
        "paragraphs": outline.tags[first] in ("p", "td", "span", "a"),
        "by path": region.kind == "path",
        "stretch": region.kind == "stretch",
    }
