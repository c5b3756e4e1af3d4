"""Records' titles. The candidates are a list's columns, so that all its records speak for the choice."""

import re
from collections import defaultdict
from functools import cached_property
from itertools import islice
from math import log, log1p
from statistics import fmean
from typing import NamedTuple

from caes_spiders.fields.candidates import Candidate, Features, Scorer, flags
from caes_spiders.fields.candidates.features import PLACE_BITS, meanings, place_features
from caes_spiders.fields.records.alignment import Column
from caes_spiders.fields.records.cards.card import Card
from caes_spiders.page import Inside, Page
from caes_spiders.text.letters import words_in
from caes_spiders.text.stock import stock_status
from caes_spiders.text.wording import Wording, plain_form

BADGE, BUY = Wording("product", ("badge",)), Wording("product", ("buy",))
HAS_WORD = re.compile(r"[^\W\d]{2}|[\u0900-\u0eff\u3040-\ud7af]")
ELLIPSES = ("…", "...", "..")
MAX_TITLE_LENGTH = 300
# The nodes of a record that may be its title, and the records by which a column is described.
MAX_NODES, SAMPLE = 60, 4
SHORT, USUAL, LONG = 12, 60, 150


class Title(NamedTuple):
    text: str | None
    node: int | None = None
    runs: range = range(0)


class Naming:
    """What a record's links and pictures call it."""

    def __init__(self, page: Page, card: Card) -> None:
        self.page, self.card = page, card

    @cached_property
    def labels(self) -> list[str]:
        page, span = self.page, self.card.span
        found = [page.attribute(node, "alt") for node in page.within("img", *span)[:SAMPLE]]
        for node in page.within("a", *span)[:SAMPLE]:
            found += [page.attribute(node, "title"), page.attribute(node, "aria-label")]
        return [" ".join(label[:MAX_TITLE_LENGTH].split()) for label in found if HAS_WORD.search(label)]

    @cached_property
    def label_words(self) -> list[set[str]]:
        return list(map(word_set, self.labels))

    @cached_property
    def url_words(self) -> list[set[str]]:
        links = self.page.within("a", *self.card.span)[:SAMPLE]
        paths = {self.page.attribute(node, "href").partition("?")[0].rstrip("/") for node in links}
        return [word_set(max(path.split("/")[-3:], key=len)) for path in paths]


def find_titles(page: Page, cards: list[Card], scorer: Scorer) -> list[Title]:
    """Return each record's text in the best column that it has."""
    nodes = [title_nodes(page, card) for card in cards]
    candidates = title_candidates(page, cards, nodes)
    ranking = [candidates[ranked.candidate] for ranked in scorer.rank("title", list(candidates))]
    return [title_in(page, card, own, ranking) for card, own in zip(cards, nodes, strict=True)]


def title_in(page: Page, card: Card, nodes: dict[Column, int], ranking: list[Column]) -> Title:
    for node in (nodes[column] for column in ranking if column in nodes):
        runs = own_runs(page, card, node)
        if text := text_in(page, runs):
            return Title(in_full(text, Naming(page, card)), node, runs)
    return Title(next(iter(Naming(page, card).labels), None))


def in_full(text: str, naming: Naming) -> str:
    """Return the whole of a title that was cut short, where a link or a picture has it."""
    if not text.endswith(ELLIPSES):
        return text
    opening = text.rstrip(".… ")
    return next((label for label in naming.labels if label.startswith(opening)), text)


def title_nodes(page: Page, card: Card) -> dict[Column, int]:
    """Return the nodes that hold text of their own, and those that hold one line or are links or headings."""
    outline, blocks, found = page.outline, page.run_blocks, {}
    for node, column in islice(card.columns.items(), MAX_NODES):
        start, stop = outline.starts[node], outline.stops[node]
        is_one_line = stop - start > 1 and blocks[start] == blocks[stop - 1]
        if column in card.cells or is_one_line:
            found[column] = node
    return found


def own_runs(page: Page, card: Card, node: int) -> range:
    """Return a node's first line, without a badge before it or a price after it in an element of its own."""
    start = page.outline.starts[node]
    stop = min(page.outline.stops[node], page.blocks[page.run_blocks[start]].stop)
    if start + 1 < stop and is_badge(page, start):
        start += 1
    ends = [run for run in range(start + 1, stop) if run in page.broken_runs and not is_titled(page, node)]
    ends += [price.run for price in card.prices if start < price.run < stop]
    return range(start, min(ends, default=stop))


def is_badge(page: Page, run: int) -> bool:
    text = page.outline.runs[run]
    # A search marks the words that it found, so "New" may be the first word of a name.
    is_marked = page.outline.tags[page.outline.run_nodes[run]] in ("b", "strong", "em", "mark")
    return (
        len(text) < USUAL
        and not is_marked
        and bool(BADGE.pattern.fullmatch(plain_form(text).strip(" \n\t!")))
    )


def is_titled(page: Page, node: int) -> bool:
    return bool(page.outline.flags[node] & (Inside.LINK | Inside.HEADING))


def text_in(page: Page, runs: range) -> str | None:
    text = " ".join("".join(page.outline.runs[runs.start : runs.stop])[: 8 * MAX_TITLE_LENGTH].split())
    return text[:MAX_TITLE_LENGTH] or None


def title_candidates(
    page: Page, cards: list[Card], nodes: list[dict[Column, int]]
) -> dict[Candidate, Column]:
    members: dict[Column, list[int]] = defaultdict(list)
    for place, own in enumerate(nodes):
        for column in own:
            members[column].append(place)
    namings, candidates = [Naming(page, card) for card in cards], {}
    for column, places in members.items():
        sample = {nodes[place][column]: namings[place] for place in places[:SAMPLE]}
        texts = [text_in(page, own_runs(page, one.card, node)) or "" for node, one in sample.items()]
        if any(map(may_name, texts)):
            node = nodes[places[0]][column]
            features = node_features(page, cards[places[0]], node) | text_features(
                texts, list(sample.values())
            )
            features["coverage"] = log(len(places) / len(cards))
            candidates[
                Candidate("title", f"{column[0] + MAX_NODES} of {column[1]}", "column", features, node)
            ] = column
    return candidates


def may_name(text: str) -> bool:
    """Tell whether a text has words, and is more than a buy button's."""
    return HAS_WORD.search(text) is not None and not (
        len(text) < USUAL and BUY.pattern.fullmatch(plain_form(text))
    )


def node_features(page: Page, card: Card, node: int) -> Features:
    outline, runs = page.outline, own_runs(page, card, node)
    inner = outline.run_nodes[runs.start]
    block = page.blocks[page.run_blocks[runs.start]]
    names = f"{outline.classes[node]} {page.attribute(node, 'itemprop') if node in outline.named else ''}"
    above = [parent for parent in islice(page.ancestors(node), 2) if parent > card.span[0]]
    own_flags = outline.flags[inner] & ~outline.flags[outline.parents[card.span[0]]]
    return {
        **place_features(own_flags & PLACE_BITS),
        **{f"named {meaning}": 1.0 for meaning in meanings(names)},
        **{f"around {meaning}": 1.0 for parent in above for meaning in meanings(outline.classes[parent])},
        "runs before": log1p(runs.start - card.runs.start),
        **flags({
            "is a link": outline.tags[node] == "a",
            "whole line": (block.start, block.stop) == (runs.start, runs.stop),
            "several parts": len(runs) > 1,
            "cut short": runs.stop < outline.stops[node],
            "holds a price": any(price.run in runs for price in card.prices),
            "after a price": any(price.run < runs.start for price in card.prices),
        }),
    }  # fmt: skip


def text_features(texts: list[str], namings: list[Naming]) -> Features:
    length, words = fmean(map(len, texts)), list(map(word_set, texts))
    shared = set.intersection(*words) if len(texts) > 1 else set()
    pairs = list(zip(words, namings, strict=True))
    return {
        "length": log(min(length, USUAL) / SHORT + 0.1),
        "too long": log1p(max(length - LONG, 0) / USUAL),
        "repeats": 1 - len(set(texts)) / len(texts),
        "shared words": len(shared) / (fmean(map(len, words)) + 0.1),
        "digits": sum(map(str.isdigit, texts[0])) / (len(texts[0]) + 1),
        "like label": fmean(best_likeness(own, naming.label_words) for own, naming in pairs),
        "like URL": fmean(best_likeness(own, naming.url_words) for own, naming in pairs),
        **flags({
            "sentences": all(text.endswith((".", "!", "…")) for text in texts),
            "labelled": all(":" in text[:20] for text in texts),
            "stock notice": len(texts[0]) < USUAL / 2 and stock_status(texts[0]),
        }),
    }  # fmt: skip


def word_set(text: str) -> set[str]:
    return set(words_in(text[:MAX_TITLE_LENGTH]))


def best_likeness(words: set[str], others: list[set[str]]) -> float:
    return max((2 * len(words & other) / (len(words) + len(other)) for other in others if other), default=0.0)
