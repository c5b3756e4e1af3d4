"""What tells a page's main list from a menu, a filter or a footer."""

import numpy as np

from caes_spiders.content.main_text.surroundings import Columns
from caes_spiders.fields.candidates import Features
from caes_spiders.fields.records.drawn_records import drawn_share
from caes_spiders.fields.records.regions import Region
from caes_spiders.fields.records.totals import Totals
from caes_spiders.page import Page
from caes_spiders.text.data import markup_pattern

ITEM_NAME = markup_pattern("product", "record")
OTHER_NAME = markup_pattern("product", "other_list")
# A grid of goods has this many records, and this share of them have a price, a picture and a link.
LEAST_GRID, GRID_SHARE = 6, 0.8
# One region holds another if it has this share of its text.
HELD = 0.9


def region_features(page: Page, totals: Totals, regions: list[Region]) -> list[Features]:
    rows = [markup_features(page, region) for region in regions]
    columns = {name: np.array([row[name] for row in rows]) for name in rows[0]} | record_features(totals)
    columns["grid of goods"] &= ~columns["other name"]
    columns |= relations_between(page, totals, columns)
    columns |= {name: columns[name] / (columns[name].max() + 1e-6) for name in ("text", "content", "prices")}
    columns["log content"] = np.log(columns["content"] + 0.02) / 2
    columns["largest grid"] = columns["grid of goods"] * columns["prices"]
    table = np.array(list(columns.values()), dtype=np.float64).T.tolist()
    return [dict(zip(columns, values, strict=True)) for values in table]


def relations_between(page: Page, totals: Totals, own: Columns) -> Columns:
    """Tell, for each region, whether another has the same text in finer, coarser or fuller records."""
    overlap, counts = totals.overlaps(page.measures.lengths), totals.counts
    # `part[a, b]` is how much of region a's text region b has too.
    # `ratio[a, b]` is the number of b's records for one of a's.
    part = overlap / (overlap.diagonal()[:, None] + 1)
    ratio = counts[None, :] / counts[:, None]
    is_held = part > HELD
    sound = (own["headed"] + own["linked"] > 0.9) & (own["single block"] < 0.5)
    return {
        "rows of another": ((part > 0.85) & (ratio > 1.5) & sound).any(axis=1),
        "inside another": (is_held & (part.T < 0.93) & (abs(ratio - 1) < 0.15)).any(axis=1),
        "slice of another": (is_held & (ratio > 1.1) & (abs(part.T * ratio - 1) < 0.25)).any(axis=1),
        "cells of another": (is_held & (ratio < 0.6) & (counts > 4) & sound).any(axis=1),
    }


def record_features(totals: Totals) -> Columns:
    sums, count, share, middle = totals.by_record, totals.counts, totals.mean, totals.middle
    lengths = sums["length"] + 1
    total, usual_length = totals.sum(lengths), middle(lengths)
    goods = share((sums["money"] > 0) & (sums["img"] > 0) & (sums["a"] > 0))
    return {
        "count": np.log(count),
        "few": count < 4,
        "very many": np.log1p(np.maximum(count - 50, 0) / 50),
        "round count": (count % 5 == 0) | (count % 12 == 0),
        "text": totals.beyond_largest(lengths),
        "content": totals.beyond_largest(sums["content"]),
        "mean score": totals.sum(sums["content"]) / total,
        "length": np.log(usual_length) / 2,
        "short": share(lengths < 30),
        "long": np.log1p(usual_length / 500),
        "spread": totals.spread(np.log(lengths)),
        "blocks": np.log(middle(sums["blocks"]) + 1),
        "single block": share(sums["blocks"] < 2),
        "link share": totals.sum(sums["link"]) / total,
        "all link": share(sums["link"] > 0.9 * sums["length"]),
        "linked": share(sums["a"] > 0),
        "many links": np.log1p(middle(sums["a"]) / 6),
        "pictured": share(sums["img"] > 0),
        "many pictures": np.log1p(middle(sums["img"]) / 3),
        "priced": share(sums["money"] > 0),
        "prices": totals.sum(sums["money"] > 0),
        "many prices": np.log1p(np.maximum(middle(sums["money"]) - 3, 0)),
        "grid of goods": (goods > GRID_SHARE) & (count >= LEAST_GRID),
        "alternates": np.maximum(totals.alternation(sums["a"]), totals.alternation(sums["money"])) ** 2,
        "headed": share(sums["heading"] > 0),
        "many headings": share(sums["heading"] > 2.5),
        "digits": share(sums["digit"] > 0),
        "furniture": totals.sum(sums["furniture"]) / total,
        "hidden": totals.sum(sums["hidden"]) / total,
        "fields": share(sums["input"] > 0),
        "late": totals.low[totals.starts] / totals.block_count,
    }


def markup_features(page: Page, region: Region) -> Features:
    outline, count = page.outline, len(region.spans)
    first = region.spans[count // 2][0]
    names = f"{outline.classes[first][:100]} {outline.classes[outline.parents[first]][:100]}"
    openings = {outline.runs[outline.starts[node]][:40] for node, _ in region.spans[:30]}
    return {
        "drawn": drawn_share(page, region) if outline.boxes else 0.0,
        "likeness": region.likeness,
        "varied": len(openings) / min(count, 30),
        "item name": ITEM_NAME.search(names) is not None,
        "other name": OTHER_NAME.search(names) is not None,
        "paragraphs": outline.tags[first] in ("p", "td", "span", "a"),
        "by path": region.kind == "path",
        "stretch": region.kind == "stretch",
    }
