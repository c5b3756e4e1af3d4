"""Lays out Markdown's paragraphs, tables and fences inside the lists and quotes that hold them."""

from itertools import chain, islice

from caes_spiders.page import Inside, Page

# Ancestors looked at for a block's lists and quotes. It bounds the work on absurdly deep pages.
REACH = 40
LISTS = ("ul", "ol")


class Nesting:
    """Gathers parts in order. Only the lists and quotes below `root` count."""

    def __init__(self, page: Page, root: int) -> None:
        self.page, self.root = page, root
        self.lines: list[str] = []
        self.open: list[int] = []
        """The items and quotes that hold the last part, outermost first."""
        self.indents: dict[int, str] = {}
        self.numbers: dict[int, int] = {}
        self.endings: dict[int, str] = {}
        """For each numbered list, the sign after its numbers."""

    def add(self, node: int, lines: list[str]) -> None:
        holders = self.holders_of(node)
        if not holders:
            self.lines += ["", *lines]
            self.open = holders
            return
        shared = 0
        while shared < min(len(holders), len(self.open)) and holders[shared] == self.open[shared]:
            shared += 1
        opening = "".join([self.opening(holder, depth) for depth, holder in enumerate(holders)])
        if not self.is_tight(holders, shared):
            self.lines.append("".join([self.indents[holder] for holder in holders[:shared]]).rstrip())
        indent = "".join([self.indents[holder] for holder in holders])
        self.lines += [
            opening + lines[0],
            *(indent + line if line else indent.rstrip() for line in lines[1:]),
        ]
        self.open = holders

    def is_tight(self, holders: list[int], shared: int) -> bool:
        """Tell whether a part opens the next item of a list, or a sub-list, and so needs no blank line."""
        tags, parents = self.page.outline.tags, self.page.outline.parents
        if shared == len(holders) or tags[item := holders[shared]] != "li" or not self.open:
            return False
        if shared < len(self.open):
            return parents[item] == parents[self.open[shared]]
        # Only a list that starts at one may interrupt a paragraph, and nothing may interrupt a table.
        return tags[self.open[-1]] == "li" and self.numbers.get(item, 1) == 1 and self.lines[-1][-1:] != "|"

    def holders_of(self, node: int) -> list[int]:
        outline, holders = self.page.outline, []
        if not outline.flags[node] & (Inside.LIST | Inside.QUOTE):
            return []
        for one in chain([node], islice(self.page.ancestors(node), REACH)):
            if one <= self.root:
                break
            if outline.tags[one] in ("li", "blockquote"):
                holders.append(one)
            elif outline.tags[one] in LISTS and outline.tags[parent := outline.parents[one]] in LISTS:
                # A sub-list that is written beside its item belongs to the item before it.
                holders += [item for item in self.open if outline.parents[item] == parent and item < one]
        return holders[::-1]

    def opening(self, holder: int, depth: int) -> str:
        """Return what a holder puts before a part's first line: its marker once, and then its indentation."""
        if holder in self.indents:
            return self.indents[holder]
        if self.page.outline.tags[holder] == "blockquote":
            return self.indents.setdefault(holder, "> ")
        parent = self.page.outline.parents[holder]
        marker = "- "
        if self.page.outline.tags[parent] == "ol":
            if parent not in self.endings:
                self.number_items(parent, depth)
            marker = f"{self.numbers[holder]}{self.endings[parent]} "
        self.indents[holder] = " " * len(marker)
        return marker

    def number_items(self, ordered: int, depth: int) -> None:
        page = self.page
        items = [child for child in page.children(ordered) if page.outline.tags[child] == "li"]
        step = -1 if "reversed" in page.attributes(ordered) else 1
        number = as_number(page.attribute(ordered, "start"), len(items) if step < 0 else 1)
        for item in items:
            self.numbers[item] = number = max(as_number(page.attribute(item, "value"), number), 0)
            number += step
        # Markdown would run on from a list just before, unless the sign changes.
        before = page.outline.parents[self.open[depth]] if depth < len(self.open) else -1
        self.endings[ordered] = ")" if self.endings.get(before) == "." else "."

    def __str__(self) -> str:
        return "\n".join(self.lines[1:])


def as_number(text: str, default: int) -> int:
    return int(text) if text.strip().isdecimal() and len(text) < 9 else default
