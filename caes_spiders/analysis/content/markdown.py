"""The kept blocks as Markdown, with their headings, lists, links, tables and code."""

import re
from collections import Counter
from itertools import groupby, islice

from caes_spiders.analysis.content.selection import Content
from caes_spiders.analysis.content.text import preformatted
from caes_spiders.page import Block, Inside, Page

# It opens with a plain set of characters, which the matcher skips to quickly.
SPECIAL = re.compile(r"[\\`*\[\]<|~&_](?:(?<![&_])|(?<=&)(?=#?\w+;)|(?<=_)(?:(?<![^\W_]_)|(?![^\W_])))")
LINE_MARK = re.compile(r"^(\d{1,9}(?=[.)](?: |$))|(?=[-+#>=]))")
URL_ESCAPES = {ord(character): f"%{ord(character):02X}" for character in " ()<>\\|`"}
STYLES = Inside.LINK | Inside.EMPHASIS | Inside.CODE | Inside.STRUCK
# Ancestors looked at for a block's list, table or link. It bounds the work on absurdly deep pages.
REACH = 24
# A table with more blocks than this in one cell lays out the page rather than holding data.
CELL_BLOCKS = 4
MAX_SPAN = 12


def as_markdown(page: Page, content: Content) -> str | None:
    """Return the main content as Markdown. Page text is escaped, so it never becomes markup."""
    writer = Writer(page)
    pieces: list[str] = []
    for holder, group in groupby((page.blocks[index] for index in content.kept), writer.holder):
        if holder is None:
            pieces.append(writer.prose(list(group)))
        else:
            pieces.append((writer.code if page.outline.tags[holder] == "pre" else writer.table)(list(group)))
    return "\n\n".join(pieces) or None


class Writer:
    """Writes one page's blocks, in order."""

    def __init__(self, page: Page) -> None:
        self.page, self.outline = page, page.outline
        self.markers: dict[int, str] = {}
        self.numbers: Counter[int] = Counter()
        cells = page.nodes("td") + page.nodes("th")
        self.layouts = {
            self.nearest(cell, "table") for cell in cells if len(page.blocks_of(cell)) > CELL_BLOCKS
        }
        self.layouts |= {self.nearest(self.outline.parents[table], "table") for table in page.nodes("table")}
        rows = Counter(self.nearest(row, "table") for row in page.nodes("tr"))
        self.layouts |= {table for table, count in rows.items() if count == 1}

    def lineage(self, node: int) -> list[int]:
        return [node, *islice(self.page.ancestors(node), REACH)]

    def nearest(self, node: int, *tags: str) -> int | None:
        for _ in range(REACH):
            if node < 0 or self.outline.tags[node] in tags:
                return node if node >= 0 else None
            node = self.outline.parents[node]
        return None

    def holder(self, block: Block) -> int | None:
        """Return the `pre` or data table that a block belongs to."""
        flags = self.outline.flags[block.node]
        if flags & Inside.PRE:
            return self.nearest(block.node, "pre")
        cell = self.nearest(block.node, "td", "th") if flags & Inside.TABLE else None
        table = None if cell is None else self.nearest(cell, "table")
        return None if table in self.layouts else table

    def code(self, blocks: list[Block]) -> str:
        text = "\n".join(preformatted(self.page, block) for block in blocks)
        fence = backticks(text, 3)
        return f"{fence}\n{text}\n{fence}"

    def table(self, blocks: list[Block]) -> str:
        texts: dict[int, list[str]] = {}
        for block in blocks:
            texts.setdefault(self.nearest(block.node, "td", "th") or 0, []).append(self.inline(block))
        rows = []
        for row in dict.fromkeys(self.outline.parents[cell] for cell in texts):
            cells = []
            for cell in self.page.children(row):
                span = self.page.attribute(cell, "colspan")[:2]
                cells += [" ".join(texts.get(cell, ()))] + [""] * (
                    min(int(span), MAX_SPAN) - 1 if span.isdecimal() else 0
                )
            rows.append(cells)
        width = max(map(len, rows))
        rows[:1] = [rows[0] + [""] * (width - len(rows[0])), ["---"] * width]
        return "\n".join(f"| {' | '.join(cells)} |" for cells in rows)

    def prose(self, blocks: list[Block]) -> str:
        pieces, was_listed = [], False
        for block in blocks:
            text, flags = (
                LINE_MARK.sub(lambda mark: f"{mark[1]}\\", self.inline(block), 1),
                self.outline.flags[block.node],
            )
            if flags & Inside.HEADING and (
                heading := self.nearest(block.node, "h1", "h2", "h3", "h4", "h5", "h6")
            ):
                text = f"{'#' * int(self.outline.tags[heading][1])} {text}"
            prefix, opens_item = self.prefix(block) if flags & (Inside.LIST | Inside.QUOTE) else ("", False)
            pieces += ["\n" if opens_item and was_listed else "\n\n", prefix + text]
            was_listed = bool(prefix and flags & Inside.LIST)
        return "".join(pieces[1:])

    def prefix(self, block: Block) -> tuple[str, bool]:
        """Return a block's quote marks, indentation and list marker, and whether it opens a list item."""
        prefix, opens_item = "", False
        for node in reversed(self.lineage(block.node)):
            if self.outline.tags[node] == "blockquote":
                prefix += "> "
            elif node in self.markers:
                prefix += " " * len(self.markers[node])
            elif self.outline.tags[node] == "li":
                parent = self.outline.parents[node]
                self.numbers[parent] += 1
                self.markers[node] = (
                    f"{self.numbers[parent]}. " if self.outline.tags[parent] == "ol" else "- "
                )
                prefix, opens_item = prefix + self.markers[node], True
        return prefix, opens_item

    def inline(self, block: Block) -> str:
        outline, pieces = self.outline, list[str]()
        if block.stop - block.start == 1 and not outline.flags[outline.run_nodes[block.start]] & STYLES:
            return escaped(block.text)
        for (link, mark), runs in groupby(range(block.start, block.stop), self.style):
            raw = "".join(outline.runs[run] for run in runs)
            text = " ".join(raw.split())
            if mark == "`":
                fence, pad = backticks(text, 1), " " * ("`" in text)
                text = text.replace("|", r"\|") if outline.flags[block.node] & Inside.TABLE else text
                text = f"{fence}{pad}{text}{pad}{fence}"
            else:
                text = mark + escaped(text) + mark
            if link is not None and (url := self.page.absolute(self.page.attribute(link, "href"))):
                text = f"[{text}]({url.translate(URL_ESCAPES)})"
                if pieces and pieces[-1].endswith("!") and not raw[0].isspace():
                    pieces[-1] = pieces[-1][:-1] + r"\!"  # or the link would become an image
            is_apart = raw[0].isspace() and not (pieces and pieces[-1].endswith(" "))
            pieces.append(" " * is_apart + text + " " * raw[-1].isspace())
        return "".join(pieces).strip()

    def style(self, run: int) -> tuple[int | None, str]:
        """Return the link that a run stands in, and the mark that wraps it."""
        node = self.outline.run_nodes[run]
        flags = self.outline.flags[node]
        if not flags & STYLES:
            return None, ""
        link = self.nearest(node, "a") if flags & Inside.LINK else None
        if flags & (Inside.CODE | Inside.STRUCK):
            return link, "`" if flags & Inside.CODE else "~~"
        if flags & Inside.EMPHASIS and not flags & Inside.HEADING:
            return link, "*" if self.nearest(node, "b", "strong") is None else "**"
        return link, ""


def escaped(text: str) -> str:
    return SPECIAL.sub(lambda special: f"\\{special[0]}", text)


def backticks(text: str, least: int) -> str:
    """Return a run of backticks that the text cannot close."""
    return "`" * max([least, *(len(run) + 1 for run in re.findall("`+", text))])
