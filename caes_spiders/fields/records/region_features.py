"""What tells a page's main list from a menu, a filter or a footer."""

import math
from typing import Any

import numpy as np
from numpy.typing import NDArray

from caes_spiders.fields.candidates import Features
from caes_spiders.fields.records.drawn_records import drawn_share
from caes_spiders.fields.records.regions import Region
from caes_spiders.fields.records.totals import Totals, middle
from caes_spiders.page import Page
from caes_spiders.text.data import markup_pattern

ITEM_NAME = markup_pattern("product", "record")
OTHER_NAME = markup_pattern("product", "other_list")
# A grid of goods has this many records, and this share of them have a price, a picture and a link.
LEAST_GRID, GRID_SHARE = 6, 0.8
# One region holds another if it has this share of its text.
HELD = 0.9


def region_features(page: Page, totals: Totals, regions: list[Region]) -> list[Features]:
    rows = [own_features(page, region, totals) for region in regions]
    relations = relations_between(page, totals, regions, rows)
    most = {name: max(row[name] for row in rows) + 1e-6 for name in ("text", "content", "prices")}
    for index, row in enumerate(rows):
        row |= {name: float(holds[index]) for name, holds in relations.items()}
        row |= {name: row[name] / best for name, best in most.items()}
        row["log content"] = math.log(row["content"] + 0.02) / 2
        row["largest grid"] = row["grid of goods"] * row["prices"]
    return rows


def relations_between(
    page: Page, totals: Totals, regions: list[Region], rows: list[Features]
) -> dict[str, NDArray[Any]]:
    """Tell, for each region, whether another has the same text in finer, coarser or fuller records."""
    covers = np.array([totals.covered(region) for region in regions], dtype=np.float32)
    overlap = (covers * page.measures.lengths) @ covers.T
    # `part[a, b]` is how much of region a's text region b has too.
    # `ratio[a, b]` is the number of b's records for one of a's.
    part = overlap / (overlap.diagonal()[:, None] + 1)
    counts = np.array([len(region.spans) for region in regions])
    ratio = counts[None, :] / counts[:, None]
    is_held = part > HELD
    sound = np.array([row["headed"] + row["linked"] > 0.9 and row["single block"] < 0.5 for row in rows])
    return {
        "rows of another": ((part > 0.85) & (ratio > 1.5) & sound).any(axis=1),
        "inside another": (is_held & (part.T < 0.93) & (abs(ratio - 1) < 0.15)).any(axis=1),
        "slice of another": (is_held & (ratio > 1.1) & (abs(part.T * ratio - 1) < 0.25)).any(axis=1),
        "cells of another": (is_held & (ratio < 0.6) & (counts > 4) & sound).any(axis=1),
    }


def share(holds: NDArray[np.bool_]) -> float:
    return np.count_nonzero(holds) / len(holds)


def alternation(values: NDArray[Any]) -> float:
    """Return how often a record differs from its neighbour in having something, as halves of records do."""
    return share((values[1:] > 0) != (values[:-1] > 0)) if len(values) > 3 else 0.0


def own_features(page: Page, region: Region, totals: Totals) -> Features:
    measures, outline = page.measures, page.outline
    firsts, sums = np.array(region.spans)[:, 0], totals.by_record(region)
    lengths, count = sums["length"] + 1, len(firsts)
    total = lengths.sum()
    first = int(firsts[count // 2])
    names = f"{outline.classes[first][:100]} {outline.classes[outline.parents[first]][:100]}"
    openings = {outline.runs[outline.starts[node]][:40] for node in firsts[:30].tolist()}
    goods = share((sums["money"] > 0) & (sums["img"] > 0) & (sums["a"] > 0))
    return {
        "count": math.log(count),
        "few": count < 4,
        "very many": math.log1p(max(count - 50, 0) / 50),
        "round count": count % 5 == 0 or count % 12 == 0,
        "text": total - lengths.max(),
        "content": sums["content"].sum() - sums["content"].max(),
        "mean score": sums["content"].sum() / total,
        "length": math.log(middle(lengths)) / 2,
        "short": share(lengths < 30),
        "long": math.log1p(middle(lengths) / 500),
        "spread": np.log(lengths).std(),
        "blocks": math.log(middle(sums["blocks"]) + 1),
        "single block": share(sums["blocks"] < 2),
        "link share": sums["link"].sum() / total,
        "all link": share(sums["link"] > 0.9 * sums["length"]),
        "linked": share(sums["a"] > 0),
        "many links": math.log1p(middle(sums["a"]) / 6),
        "pictured": share(sums["img"] > 0),
        "many pictures": math.log1p(middle(sums["img"]) / 3),
        "priced": share(sums["money"] > 0),
        "prices": np.count_nonzero(sums["money"]),
        "many prices": math.log1p(max(middle(sums["money"]) - 3, 0)),
        "grid of goods": goods > GRID_SHARE and count >= LEAST_GRID and not OTHER_NAME.search(names),
        "alternates": max(alternation(sums["a"]), alternation(sums["money"])) ** 2,
        "drawn": drawn_share(page, region) if outline.boxes else 0.0,
        "headed": share(sums["heading"] > 0),
        "many headings": share(sums["heading"] > 2.5),
        "digits": share(sums["digit"] > 0),
        "furniture": sums["furniture"].sum() / total,
        "hidden": sums["hidden"].sum() / total,
        "fields": share(sums["input"] > 0),
        "likeness": region.likeness,
        "varied": len(openings) / min(count, 30),
        "late": measures.node_low[firsts[0]] / measures.count,
        "item name": ITEM_NAME.search(names) is not None,
        "other name": OTHER_NAME.search(names) is not None,
        "paragraphs": outline.tags[first] in ("p", "td", "span", "a"),
        "by path": region.kind == "path",
        "stretch": region.kind == "stretch",
    }
