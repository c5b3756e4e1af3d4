"""The stretches of a page's text that may hold a value, and where each one stands."""

import re
from bisect import bisect_right
from collections import defaultdict
from functools import cached_property
from itertools import accumulate, chain, islice
from typing import NamedTuple

from caes_spiders.analysis.candidates.features import PLACE_BITS
from caes_spiders.page import Page
from caes_spiders.page.outline import folded
from caes_spiders.schema.taught import Surroundings

MAX_RUNS = 80
# How many elements of a path keep their tags, their names and their positions.
TAG_LEVELS, NAME_LEVELS, POSITION_LEVELS = 12, 6, 5
NEIGHBOURS = 4
MAX_MENTIONS, MAX_ECHO_LENGTH = 20, 30
MAX_KEY_LENGTH, MAX_NAME_LENGTH, MAX_LABEL_LENGTH = 60, 120, 50
NAMING_ATTRIBUTES = ("id", "itemprop", "data-testid", "data-test", "data-field", "data-label", "data-th")
NOT_WORD = re.compile(r"[\W_]+")
DIGITS = re.compile(r"\d{3,}")
# A label may end in a number, as "ISBN-13:" does.
LAST_WORDS = re.compile(r"(?:[^\W\d]+[ .'’/-]{1,2}){0,3}[^\W\d]+(?:[ -]?\d{1,2}(?= ?[:：]))?\W*$")
SENTENCE_END = re.compile(r"(?<=\w{4})\. (?=\w)")
COLONS = (":", "：")


class Span(NamedTuple):
    """The text runs of an element, or of a line directly inside it."""

    node: int
    start: int
    stop: int


def key_of(text: str) -> str:
    """Return what spellings of one text share."""
    return NOT_WORD.sub("", text[: 4 * MAX_KEY_LENGTH].lower())[:MAX_KEY_LENGTH]


class Spans:
    """A page's spans, with indexes that are built on first use."""

    def __init__(self, page: Page) -> None:
        self.page, self.outline = page, page.outline
        self.known_names: dict[int, str] = {}

    @cached_property
    def every(self) -> list[Span]:
        outline = self.outline
        ranges = enumerate(zip(outline.starts, outline.stops, strict=True))
        elements = [Span(node, start, stop) for node, (start, stop) in ranges if 0 < stop - start <= MAX_RUNS]
        lines: list[Span] = []
        for block in self.page.blocks:
            starts = [
                block.start,
                *(n for n in range(block.start + 1, block.stop) if n in self.page.broken_runs),
            ]
            lines += map(Span, [block.node] * len(starts), starts, [*starts[1:], block.stop])
        parts = (line for line in lines if self.is_line(line) and line.stop - line.start <= MAX_RUNS)
        return sorted([*elements, *parts], key=lambda span: span.start)

    @cached_property
    def keys(self) -> list[str]:
        """For each text run, its key."""
        return [key_of(run.strip()) for run in self.outline.runs]

    @cached_property
    def by_end(self) -> dict[tuple[int, int], list[Span]]:
        """The spans by their first run, with a step of 1, and by their last, with -1."""
        found = defaultdict(list)
        for span in self.every:
            found[span.start, 1].append(span)
            found[span.stop - 1, -1].append(span)
        return found

    @cached_property
    def text(self) -> str:
        return "".join(self.outline.runs)

    @cached_property
    def offsets(self) -> list[int]:
        """Where each run begins in `text`."""
        return list(accumulate(map(len, self.outline.runs), initial=0))

    @cached_property
    def by_node(self) -> dict[int, list[Span]]:
        found = defaultdict(list)
        for span in self.every:
            found[span.node].append(span)
        return found

    @cached_property
    def by_tags(self) -> dict[tuple[str, ...], list[Span]]:
        """The spans by the tags of their element, its parent and its grandparent."""
        tags, parents = self.outline.tags, self.outline.parents
        found: dict[tuple[str, ...], list[Span]] = defaultdict(list)
        for span in self.every:
            node, parent = span.node, parents[span.node]
            found[tags[node], tags[parent], tags[parents[parent]]].append(span)
        return found

    @cached_property
    def by_name(self) -> dict[str, list[Span]]:
        found = defaultdict(list)
        for span in self.every:
            for name in self.name_of(span.node).split():
                found[name].append(span)
        return found

    @cached_property
    def positions(self) -> list[int]:
        """For each node, how many siblings of its tag come before it."""
        counts: dict[tuple[int, str], int] = defaultdict(int)
        found = []
        for family in zip(self.outline.parents, self.outline.tags, strict=True):
            found.append(counts[family])
            counts[family] += 1
        return found

    @cached_property
    def twins(self) -> dict[tuple[object, ...], dict[Span, int]]:
        """For each kind of span, those of that kind with their turns."""
        found: dict[tuple[object, ...], dict[Span, int]] = defaultdict(dict)
        for span in self.every:
            alike = found[self.kind_of(span)]
            alike[span] = len(alike)
        return found

    @cached_property
    def title_and_address(self) -> list[str]:
        texts = (self.page.declared.title, (self.page.address or "").split("/", 3)[-1])
        return [NOT_WORD.sub("", text[:500].lower()) for text in texts]

    @cached_property
    def headline_run(self) -> int:
        starts, stops = self.outline.starts, self.outline.stops
        return next((starts[node] for node in self.page.nodes("h1") if stops[node] > starts[node]), 0)

    def run_at(self, position: int) -> int:
        return bisect_right(self.offsets, position) - 1

    def offset_in(self, span: Span, position: int) -> int:
        """Return where a character of `text` stands in a span's own, whose white space is folded."""
        return len(folded(self.text[self.offsets[span.start] : position + 1])) - 1

    def beside(self, key: str, step: int) -> list[Span]:
        """Return the spans that follow a text or, with a step of -1, come before it."""
        runs = [run for run, other in enumerate(self.keys) if other == key][:MAX_MENTIONS]
        # Signs, such as a colon or a currency's, may stand between.
        ends = (
            range(run + step, (self.neighbours(run + step, step) or [run])[0] + step, step) for run in runs
        )
        return [span for end in chain(*ends) for span in self.by_end.get((end, step), ())]

    def holding(self, key: str) -> list[Span]:
        """Return the spans that begin with a run that has these words."""
        runs = [run for run, other in enumerate(self.keys) if key in other][:MAX_MENTIONS]
        return [span for run in runs for span in self.by_end.get((run, 1), ())]

    def from_headline(self, span: Span) -> int:
        blocks = self.page.run_blocks
        return blocks[min(span.start, len(blocks) - 1)] - blocks[self.headline_run] if blocks else 0

    def echoes(self, value: str) -> tuple[bool, bool]:
        """Tell whether the page's title has a value too, and whether its address has."""
        key = key_of(value)[:MAX_ECHO_LENGTH]
        title, address = self.title_and_address
        return len(key) > 2 and key in title, len(key) > 2 and key in address

    def kind_of(self, span: Span) -> tuple[object, ...]:
        node, classes = span.node, self.outline.classes
        return (
            self.page.tag_paths[node],
            self.name_of(node),
            classes[self.outline.parents[node]],
            self.is_line(span),
        )

    def is_line(self, span: Span) -> bool:
        return (span.start, span.stop) != (self.outline.starts[span.node], self.outline.stops[span.node])

    def text_of(self, span: Span) -> str:
        return folded("".join(self.outline.runs[span.start : span.stop]))

    def name_of(self, node: int) -> str:
        """Return a node's classes and the other names that it has, less the numbers of products in them."""
        if node not in self.known_names:
            attributes = self.page.attributes(node)
            others = (
                f"#{'_'.join(attributes[name].split())}" for name in NAMING_ATTRIBUTES if attributes.get(name)
            )
            names = " ".join((*others, *self.outline.classes[node].split()))
            self.known_names[node] = DIGITS.sub("0", names[:MAX_NAME_LENGTH])
        return self.known_names[node]

    def look_of(self, run: int) -> str:
        node = self.outline.run_nodes[run]
        return f"{self.outline.tags[node]} {self.name_of(node)}".strip()

    def neighbours(self, first: int, step: int) -> list[int]:
        """Return the nearest runs that have words, from one run on, in one direction."""
        runs = range(first, len(self.keys) if step > 0 else -1, step)
        return list(islice((run for run in runs[: 4 * NEIGHBOURS] if self.keys[run]), NEIGHBOURS))

    def surroundings(self, span: Span, opening: str) -> Surroundings:
        """Describe a span, in which `opening` is the text before the value."""
        page, outline = self.page, self.outline
        path = [span.node, *islice(page.ancestors(span.node), TAG_LEVELS - 1)]
        before, after = self.neighbours(span.start - 1, -1), self.neighbours(span.stop, 1)
        label, is_labelled = self.label_of(span, opening, before)
        twins = self.twins.get(self.kind_of(span), {})
        inner = outline.run_nodes[span.start] if span.stop > span.start else span.node
        return Surroundings(
            tags=tuple(outline.tags[node] for node in path),
            names=tuple(self.name_of(node) * (outline.depths[node] > 1) for node in path[:NAME_LEVELS]),
            positions=tuple(self.positions[node] for node in path[:POSITION_LEVELS]),
            label=label,
            is_labelled=is_labelled,
            before=tuple(self.keys[run] for run in before),
            after=tuple(self.keys[run] for run in after),
            looks_before=tuple(map(self.look_of, before)),
            looks_after=tuple(map(self.look_of, after)),
            twins=len(twins) or 1,
            order=twins.get(span, 0),
            from_headline=self.from_headline(span),
            flags=outline.flags[inner] & PLACE_BITS,
            is_line=self.is_line(span),
        )

    def label_of(self, span: Span, opening: str, before: list[int]) -> tuple[str, bool]:
        """Return the key of the words before a value, and whether the page marks them as its label."""
        outline = self.outline
        if any(map(str.isalpha, opening)):
            return key_of(last_phrase(opening)), opening.rstrip(" $€£").endswith(COLONS)
        if not before:
            return "", False
        run = before[0]
        between = (folded("".join(outline.runs[run : span.start])) + opening).rstrip(" $€£")
        if len(between) > MAX_LABEL_LENGTH or not any(map(str.isalpha, between)):
            return self.keys[run], False
        row = self.page.common_ancestor(outline.run_nodes[run], span.node)
        opens_row = outline.starts[row] == run
        tag = outline.tags[self.page.blocks[self.page.run_blocks[run]].node]
        is_own_block = self.page.run_blocks[run] != self.page.run_blocks[min(span.start, len(self.keys) - 1)]
        is_cell = is_own_block and (
            tag == "dt" or (tag in ("th", "td") and outline.tags[row] == "tr" and opens_row)
        )
        return self.keys[run], between.endswith(COLONS) or is_cell


def last_phrase(opening: str) -> str:
    """Return the words that lead up to a value, back to the last number or the end of a sentence or pair."""
    words = LAST_WORDS.search(opening[-MAX_LABEL_LENGTH:])
    return SENTENCE_END.split(words[0])[-1] if words else ""
