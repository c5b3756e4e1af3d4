"""What a page's text runs leave out or garble: code, formulas, footnotes, superscripts and permalinks."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import NamedTuple

from caes_spiders.content.writing.code import find_listings
from caes_spiders.content.writing.code_lines import listing_text
from caes_spiders.content.writing.footnotes import MARK, find_footnotes
from caes_spiders.content.writing.formulas import Formula, find_formulas
from caes_spiders.content.writing.node_search import nearest, outermost, with_class
from caes_spiders.page import Block, Inside, Page
from caes_spiders.text.data import load_data, markup_pattern

RAISED = str.maketrans("0123456789+-−–=()n", "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁻⁻⁼⁽⁾ⁿ")
RAISABLE = re.compile(r"[0-9+\-−–=()n]+")
ORDINAL_OR_SIGN = markup_pattern("markup_words", "ordinal_or_sign")
PERMALINK = markup_pattern("markup_words", "permalink")
MAX_RAISED_LENGTH = 40


class Spelling(NamedTuple):
    """What is written in place of a text run."""

    text: str
    markdown: str | None = None
    """Where it is not just the text, escaped."""


class Notation:
    """The special parts of one page. Each is looked for once, and only among the tags that can hold it."""

    def __init__(self, page: Page) -> None:
        self.page = page
        self.spellings: dict[int, Spelling] = {}
        """By text run."""
        self.swallowed: set[int] = set()
        """The runs of a spelled node after its first, which leave not even white space."""
        self.appended: dict[int, list[Formula]] = defaultdict(list)
        """Formulas that have no text of their own, by the run that they follow."""
        self.prepended: dict[int, list[Formula]] = defaultdict(list)
        self.lone_formulas: dict[int, Formula] = {}
        """By node: those that have no text, and stand between blocks."""
        self.notes: dict[int, int] = {}
        """The node of a footnote, by the first run of each mark that leads to it."""
        self.labels: dict[int, str] = {}
        """Each footnote's label, by its node."""
        self.codes: dict[int, str] = {}

        self.listings = {block: node for node in find_listings(page) for block in page.blocks_of(node)}
        """The node of a listing, by each of its blocks."""
        self.formulas = find_formulas(page)
        anchors = [link for link, url in page.measures.links if "#" in url]
        self.spell_raised()
        self.drop_unread(anchors)
        self.spell_footnotes(anchors)
        self.spell_formulas()

    @cached_property
    def changed_blocks(self) -> set[int]:
        return {self.page.run_blocks[run] for run in (*self.spellings, *self.appended, *self.prepended)}

    def code_of(self, listing: int) -> str:
        if listing not in self.codes:
            self.codes[listing] = listing_text(self.page, listing)
        return self.codes[listing]

    def spell(self, node: int, spelling: Spelling) -> None:
        """Put a spelling in place of all the text of a node."""
        start, stop = self.page.outline.starts[node], self.page.outline.stops[node]
        self.spellings |= dict.fromkeys(range(start, stop), Spelling(""))
        self.swallowed.update(range(start + 1, stop))
        if start < stop:
            self.spellings[start] = spelling

    def spell_raised(self) -> None:
        page = self.page
        for node in outermost(page, page.nodes("sup") + page.nodes("sub")):
            text, tag = page.text_of(node), page.outline.tags[node]
            has_link = page.within("a", node, page.outline.ends[node])
            if not 0 < len(text) <= MAX_RAISED_LENGTH or page.outline.flags[node] & Inside.CODE:
                continue
            if tag == "sub":
                self.spell(node, Spelling(text, f"<sub>{as_html(text)}</sub>"))
            elif RAISABLE.fullmatch(text) and not has_link:
                self.spell(node, Spelling(text.translate(RAISED), f"<sup>{text}</sup>"))
            elif RAISABLE.fullmatch(text):
                self.spell(node, Spelling(f"[{text}]"))
            elif not has_link and not ORDINAL_OR_SIGN.fullmatch(text):
                power = text if text.isalnum() else f"({text})"
                self.spell(node, Spelling(f"^{power}", f"<sup>{as_html(text)}</sup>"))

    def drop_unread(self, anchors: list[int]) -> None:
        """Leave out permalinks, and the words in a heading or a link that no reader sees."""
        page, flags = self.page, self.page.outline.flags
        for link in anchors:
            text = page.text_of(link)
            is_beside_name = flags[link] & Inside.HEADING or nearest(page, link, "dt", "caption", reach=3)
            if text in ("¶", "#", "🔗") or (is_beside_name and PERMALINK.fullmatch(text)):
                self.spell(link, Spelling(""))
        for node in with_class(page, load_data("writing")["unread"]["classes"]):
            blocks = page.blocks_of(node)
            is_part = len(blocks) == 1 and len(page.text_of(node)) < len(page.blocks[blocks[0]].text)
            if is_part and flags[node] & (Inside.HEADING | Inside.LINK):
                self.spell(node, Spelling(""))

    def spell_footnotes(self, anchors: list[int]) -> None:
        page, taken = self.page, set()
        for label, mark, note in find_footnotes(page, anchors):
            if note not in self.labels:
                is_usable = label.isalnum() and label not in taken
                self.labels[note] = label if is_usable else f"note-{len(self.labels) + 1}"
                taken.add(label)
            self.spell(mark, Spelling(f"[{label}]", f"[^{self.labels[note]}]"))
            self.notes[page.outline.starts[mark]] = note
        back_links = set(anchors)
        for note in self.labels:
            for link in page.within("a", note, page.outline.ends[note]):
                text = page.text_of(link)
                is_short = MARK.fullmatch(text) or not any(map(str.isalnum, text))
                if link in back_links and is_short and page.outline.starts[link] not in self.notes:
                    # Markdown labels the note itself, while plain text needs the label that opens it.
                    opens = page.outline.starts[link] == page.outline.starts[note] and MARK.fullmatch(text)
                    self.spell(link, Spelling(text, "") if opens else Spelling(""))

    def spell_formulas(self) -> None:
        outline = self.page.outline
        for node, formula in sorted(self.formulas.items()):
            run = outline.starts[node]
            if run < outline.stops[node]:
                self.spell(node, Spelling(str(formula), formula.markdown))
            elif not formula.latex:
                continue
            elif self.shares_block(node, run - 1):
                self.appended[run - 1].append(formula)
            elif self.shares_block(node, run):
                self.prepended[run].append(formula)
            else:
                self.lone_formulas[node] = formula

    def shares_block(self, node: int, run: int) -> bool:
        """Tell whether a node with no text stands in the same paragraph as a run."""
        page = self.page
        if not 0 <= run < len(page.outline.runs):
            return False
        holder = page.blocks[page.run_blocks[run]].node
        return holder == nearest(page, node, page.outline.tags[holder], "div", "p", "li", "td")

    def spelled(self, block: Block) -> Iterator[tuple[int, Spelling]]:
        """Yield what is written for each run of a block, with the white space around it."""
        for run in range(block.start, block.stop):
            raw = self.page.outline.runs[run]
            for formula in self.prepended.get(run, ()):
                yield run, Spelling(f" {formula}", f" {formula.markdown}")
                raw = raw.removeprefix("\n")
            if (spelling := self.spellings.get(run)) is None:
                yield run, Spelling(raw)
            elif run not in self.swallowed:
                lead, tail = " " * raw[0].isspace(), " " * raw[-1].isspace()
                yield from ((run, part) for part in (Spelling(lead), spelling, Spelling(tail)) if part.text)
            for formula in self.appended.get(run, ()):
                yield run, Spelling(f" {formula}", f" {formula.markdown}")

    def formulas_among(self, blocks: Sequence[int]) -> list[tuple[int, int, Formula]]:
        """Return the lone formulas beside these blocks, each with the block that follows it, and its node."""
        kept = set(blocks) if self.lone_formulas else set()
        placed = [(int(self.page.measures.node_low[n]), n, one) for n, one in self.lone_formulas.items()]
        return [entry for entry in placed if entry[0] - 1 in kept]

    def text_of(self, index: int) -> str:
        """Return a block's text."""
        block = self.page.blocks[index]
        if index not in self.changed_blocks:
            return block.text
        return " ".join("".join(spelling.text for _, spelling in self.spelled(block)).split())


def as_html(text: str) -> str:
    """Return text that neither HTML nor Markdown reads as markup."""
    return re.sub(r"[<>&\\`*_\[\]|~]", lambda sign: f"&#{ord(sign[0])};", text)
