"""The stretches of a page's text that may hold a value, and indexes to find them by."""

import re
from bisect import bisect_right
from collections import defaultdict
from functools import cached_property
from itertools import accumulate, chain, islice
from typing import NamedTuple

from caes_spiders.page import Page
from caes_spiders.page.outline import folded

MAX_RUNS = 80
NEIGHBOURS = 4
MAX_MENTIONS, MAX_ECHO_LENGTH = 20, 30
MAX_KEY_LENGTH, MAX_NAME_LENGTH = 60, 120
NAMING_ATTRIBUTES = ("id", "itemprop", "data-testid", "data-test", "data-field", "data-label", "data-th")
NOT_WORD = re.compile(r"[\W_]+")
DIGITS = re.compile(r"\d{3,}")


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
        starts = sorted(start for start in self.page.line_starts if start < len(outline.runs))
        nodes = (self.page.blocks[self.page.run_blocks[start]].node for start in starts)
        lines = map(Span, nodes, starts, [*starts[1:], len(outline.runs)])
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
        """For each kind of span, the spans of that kind, each with its place among them."""
        found: dict[tuple[object, ...], dict[Span, int]] = defaultdict(dict)
        for span in self.every:
            alike = found[self.kind_of(span)]
            alike[span] = len(alike)
        return found

    @cached_property
    def title_and_url(self) -> list[str]:
        texts = (self.page.declared.title, (self.page.known_url or "").split("/", 3)[-1])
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
        """Tell whether the page's title has a value too, and whether its URL has."""
        key = key_of(value)[:MAX_ECHO_LENGTH]
        title, address = self.title_and_url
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

    def neighbours(self, first: int, step: int) -> list[int]:
        """Return the nearest runs that have words, from one run on, in one direction."""
        runs = range(first, len(self.keys) if step > 0 else -1, step)
        return list(islice((run for run in runs[: 4 * NEIGHBOURS] if self.keys[run]), NEIGHBOURS))
