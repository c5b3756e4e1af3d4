"""What a PDF's page is made of. Lengths are in points, from the page's top left corner."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from statistics import median
from typing import NamedTuple, TypeAlias

NUMBER = re.compile(r"[^\w]{0,3}\d[\d\s.,:/%()*+−–-]*\W{0,2}|[-–—−†‡#*.]{1,3}|n[./]?a\.?", re.IGNORECASE)
BULLET = re.compile(r"[•◦▪▫■□●○‣⁃∙·➢➤►✓✔*–-]|[\ue000-\uf8ff]")
RIGHT_TO_LEFT = re.compile("[\u0590-\u08ff\ufb1d-\ufdff\ufe70-\ufefc]")
# The reader puts this where a hyphen breaks a word at the end of a line.
SOFT_HYPHEN = "\xad"
SEAMLESS_BREAK = re.compile(rf"(?<=\w[-{SOFT_HYPHEN}])\n|(?<=[\u3000-\u9fff，])\n(?=[\u3000-\u9fff])")
# A wider gap than this, in ems, parts two cells or columns. Between two numbers it takes less.
GAP, NUMBER_GAP, FIXED_PITCH_GAP = 0.85, 0.45, 1.0


class Word(NamedTuple):
    left: float
    top: float
    right: float
    bottom: float
    text: str
    size: float
    is_bold: bool = False
    is_fixed_pitch: bool = False

    @property
    def middle(self) -> float:
        return (self.top + self.bottom) / 2

    @property
    def centre(self) -> float:
        return (self.left + self.right) / 2


class Rule(NamedTuple):
    """A drawn line. A horizontal one has its height as `place`, and runs from left to right."""

    place: float
    start: float
    end: float


class Sheet(NamedTuple):
    """One page."""

    words: list[Word]
    horizontals: list[Rule]
    verticals: list[Rule]


@dataclass
class Line:
    """Words that stand side by side, from left to right."""

    words: list[Word]

    def __post_init__(self) -> None:
        self.left, self.right = self.words[0].left, max(word.right for word in self.words)
        # Code and raised marks are set smaller than their line, and a dropped capital larger.
        usual = max(self.words, key=lambda word: (len(word.text) > 1, word.size))
        self.top, self.bottom, self.size = usual.top, usual.bottom, usual.size
        self.middle = usual.middle

    @cached_property
    def text(self) -> str:
        texts = [word.text for word in self.words]
        is_reversed = 2 * sum(bool(RIGHT_TO_LEFT.search(text)) for text in texts) > len(texts)
        return " ".join(reversed(texts) if is_reversed else texts)

    @cached_property
    def phrases(self) -> list["Line"]:
        """The stretches of the line between its wide gaps."""
        groups = [[self.words[0]]]
        for before, word in pairwise(self.words):
            if is_gap(before, word):
                groups.append([])
            groups[-1].append(word)
        return [Line(group) for group in groups]

    @property
    def is_bold(self) -> bool:
        return all(word.is_bold for word in self.words)

    @property
    def is_fixed_pitch(self) -> bool:
        return all(word.is_fixed_pitch for word in self.words)


class Cell(NamedTuple):
    row: int
    column: int
    text: str
    height: int = 1
    width: int = 1


@dataclass
class Table:
    left: float
    top: float
    right: float
    bottom: float
    cells: list[Cell]
    """In reading order. Together they cover the grid."""
    size: float
    """Of its type."""

    @property
    def width(self) -> int:
        return max(cell.column + cell.width for cell in self.cells)


Part: TypeAlias = Line | Table


def is_number(text: str) -> bool:
    return len(text) < 30 and NUMBER.fullmatch(text) is not None


def is_gap(before: Word, after: Word) -> bool:
    gap = (after.left - before.right) / max(before.size, after.size)
    if gap <= NUMBER_GAP or before.is_fixed_pitch:
        return gap > FIXED_PITCH_GAP
    if is_number(before.text) and is_number(after.text):
        return True
    return gap > GAP and not (BULLET.fullmatch(before.text) and gap < 3 and not is_number(before.text))


def lines_of(words: Iterable[Word]) -> list[Line]:
    """Return words as lines, from the top down. Raised and lowered words stay in their line."""
    groups: list[list[Word]] = []
    lead = None
    for word in sorted(words, key=lambda word: word.middle):
        if lead is None or word.middle - lead.middle > 0.5 * max(word.size, min(lead.size, 1.5 * word.size)):
            groups.append([])
            lead = word
        elif word.size > 1.1 * lead.size:
            lead = word
        groups[-1].append(word)
    return [Line(sorted(group)) for group in groups]


def joined(texts: Iterable[str]) -> str:
    """Return the lines of a paragraph or a cell as one text. A word that was broken keeps its soft hyphen."""
    return SEAMLESS_BREAK.sub("", "\n".join(texts)).replace("\n", " ")


def usual_size(words: Iterable[Word | Line]) -> float:
    """Return the size of most of the type, to half a point."""
    return round(2 * median(word.size for word in words)) / 2
