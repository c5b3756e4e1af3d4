"""Within a template, what varies is data, and the constant text before it is its label (thesis 4.3.1)."""

import re
from collections import defaultdict
from collections.abc import Iterator

from caes_spiders.analysis.templates import Match
from caes_spiders.analysis.view import View
from caes_spiders.page import FURNITURE, Inside

HAS_LETTER, HAS_WORD = re.compile(r"[^\W\d]"), re.compile(r"\w")
MAX_LABEL_LENGTH, MAX_VALUE_PIECES, MAX_FIELDS = 50, 30, 200
# A text is the template's own where this share of its pages have it.
CONSTANT_SHARE = 0.6


def find_fields(view: View) -> dict[str, str]:
    """Return the page's labelled values, then the varying texts that only their markup names."""
    if view.template is None:
        return {}
    reader = FieldReader(view, view.template)
    fields: dict[str, str] = {}
    for label, value in (*reader.labelled(), *reader.unlabelled()):
        if len(fields) < MAX_FIELDS:
            fields.setdefault(label, value)
    return fields


class FieldReader:
    """Labels are matched by their text alone, so rows may be missing, reordered or wrapped differently."""

    def __init__(self, view: View, template: Match) -> None:
        self.page = page = view.page
        self.outline, self.template = page.outline, template
        self.depth_threshold = view.profile.depth_threshold
        self.pieces = template.pieces
        self.nodes = [page.outline.run_nodes[piece.run] for piece in self.pieces]
        self.blocks = [page.run_blocks[piece.run] for piece in self.pieces]
        self.constant = [count >= max(2, CONSTANT_SHARE * template.pages) for count in template.counts]
        self.usable = [
            not page.outline.flags[node] & (FURNITURE | Inside.CONTROL | Inside.NOSCRIPT)
            and (block not in template.navigation or page.outline.flags[node] & Inside.LINK)
            for node, block in zip(self.nodes, self.blocks, strict=True)
        ]
        self.headline = self.headline_piece(view.headline.block)
        self.taken: set[int] = set()

    def headline_piece(self, block: int) -> int | None:
        """Return the headline's varying piece where it is a lesser heading. An h1 is known by its tag."""
        pieces = (index for index, own in enumerate(self.blocks) if own == block and not self.constant[index])
        first = next(pieces, None)
        flags = 0 if first is None else self.outline.flags[self.nodes[first]]
        return first if flags & Inside.HEADING and not flags & Inside.H1 else None

    def is_marked(self, index: int) -> bool:
        """Tell whether punctuation or a tag makes a piece a label, even in a row that few pages have."""
        text, node = self.pieces[index].text, self.page.blocks[self.blocks[index]].node
        tag, parent = self.outline.tags[node], self.outline.parents[node]
        opens_block = not index or self.blocks[index - 1] != self.blocks[index]
        opens_pair = tag == "td" and node == parent + 1 and len(self.page.blocks_of(parent)) == 2
        colon = text.endswith((":", "：")) or (
            index + 1 < len(self.pieces) and self.pieces[index + 1].text.startswith(":")
        )
        return len(text) <= MAX_LABEL_LENGTH and (
            colon or (opens_block and (tag in ("th", "dt") or opens_pair))
        )

    def is_label(self, index: int) -> bool:
        text, flags = self.pieces[index].text, self.outline.flags[self.nodes[index]]
        if (
            not self.usable[index]
            or len(text) > MAX_LABEL_LENGTH
            or not HAS_LETTER.search(text)
            or flags & (Inside.LINK | Inside.H1)
            or (self.headline is not None and self.pieces[index].run == self.pieces[self.headline].run)
        ):
            return False
        return self.is_marked(index) or (self.template.counts[index] > 1 and self.stands_as_label(index))

    def stands_as_label(self, index: int) -> bool:
        """Tell whether a repeated piece opens a small element with a value, or precedes varying text."""
        row = self.page.common_ancestor(self.nodes[index], self.nodes[index + 1])
        opens_row = self.outline.starts[row] == self.pieces[index].run
        if (
            opens_row
            and self.outline.stops[row] - self.outline.starts[row] == 2
            and not self.outline.flags[row] & Inside.LINK
        ):
            return (
                self.page.looks[self.nodes[index]] != self.page.looks[self.nodes[index + 1]]
                or self.template.counts[index + 1] < self.template.counts[index]
            )
        is_beside = opens_row or self.outline.depths[self.nodes[index]] - self.outline.depths[row] <= 1
        return (
            self.constant[index]
            and not self.constant[index + 1]
            and is_beside
            and not self.outline.flags[self.nodes[index + 1]] & Inside.H1
        )

    def labelled(self) -> Iterator[tuple[str, str]]:
        for index in range(len(self.pieces) - 1):
            value = self.value_after(index) if index not in self.taken and self.is_label(index) else None
            texts = [self.joined(part).strip(" :：|,") for part in self.listed(value or [])]
            if value and all(texts):
                self.taken.update((index, *value))
                label = self.pieces[index].text.strip(" :：")
                yield from ((f"{label} {n}" if n > 1 else label, text) for n, text in enumerate(texts, 1))

    def listed(self, value: list[int]) -> list[list[int]]:
        """Return a value's parts: links that a word of the template joins ("A and B") are several values."""
        links, joints = value[::2], value[1::2]
        is_list = len(links) > len(joints) > 0 and all(
            self.outline.flags[self.nodes[index]] & Inside.LINK for index in links
        )
        if is_list and all(self.template.counts[i] > 1 and self.pieces[i].text.isalpha() for i in joints):
            return [[index] for index in links]
        return [value] if value else []

    def value_after(self, label: int) -> list[int]:
        """Return the pieces from the label to the end of its line, or of the element beside it."""
        first = label + 1 + (self.pieces[label + 1].text in (":", "：") and label + 2 < len(self.pieces))
        holder = self.page.common_ancestor(self.nodes[label], self.nodes[first])
        depth = self.outline.depths[self.nodes[first]] - self.outline.depths[holder]
        if self.depth_threshold is not None and depth > self.depth_threshold:
            return []
        inline = self.blocks[first] == self.blocks[label]
        beside = next(
            (
                n
                for n in (self.nodes[first], *self.page.ancestors(self.nodes[first]))
                if self.outline.parents[n] == holder
            ),
            holder,
        )
        stop = self.page.blocks[self.blocks[label]].stop if inline else self.outline.stops[beside]
        value: list[int] = []
        for index in range(first, min(first + MAX_VALUE_PIECES, len(self.pieces))):
            run = self.pieces[index].run
            new_line = inline and value and run in self.page.broken_runs and run != self.pieces[index - 1].run
            if (
                run >= stop
                or new_line
                or not self.usable[index]
                or (self.is_marked(index) and (self.template.counts[index] > 1 or (not inline and not value)))
            ):
                break
            value.append(index)
        while (
            len(value) > 1
            and self.constant[value[-1]]
            and self.outline.flags[self.nodes[value[-1]]] & Inside.LINK
        ):
            value.pop()
        return value

    def joined(self, indexes: list[int]) -> str:
        first = self.pieces[indexes[0]]
        rest = self.outline.runs[first.run + 1 : self.pieces[indexes[-1]].run + 1]
        opening = " ".join(
            self.pieces[index].text for index in indexes if self.pieces[index].run == first.run
        )
        return " ".join((opening + " " * self.outline.runs[first.run][-1].isspace() + "".join(rest)).split())

    def unlabelled(self) -> Iterator[tuple[str, str]]:
        """Yield varying blocks by their element's name, unless it is one of many, as among teasers."""
        if self.headline is not None:
            self.taken.add(self.headline)
            run = self.pieces[self.headline].run
            yield "title", " ".join(self.outline.runs[run].split())
        varying = dict.fromkeys(
            block for index, block in enumerate(self.blocks)
            if self.usable[index] and not self.constant[index] and index not in self.taken
            and HAS_WORD.search(self.pieces[index].text)
        )  # fmt: skip
        named: dict[str, list[int]] = defaultdict(list)
        for block in varying:
            named[self.name_of(self.page.blocks[block].node)].append(block)
        for name, blocks in named.items():
            if blocks[-1] - blocks[0] == len(blocks) - 1:
                yield name, " ".join(self.page.blocks[block].text for block in blocks)

    def name_of(self, node: int) -> str:
        tag = self.outline.tags[node]
        if self.outline.flags[node] & Inside.H1:
            return "title"
        look = self.page.looks[node]
        return look or f"{self.page.looks[self.outline.parents[node]]} {tag}".strip()
