"""A page's pieces of text, each with what its template says of it."""

from dataclasses import dataclass

from caes_spiders.content.templates import Match
from caes_spiders.page import FURNITURE, Inside, Page

# A text is the template's own where this share of its pages have it.
CONSTANT_SHARE = 0.6
NO_DATA = FURNITURE | Inside.CONTROL | Inside.NOSCRIPT


@dataclass(slots=True, eq=False)
class Piece:
    """A text run, or the label or the value of a run such as "Colour: red"."""

    index: int
    text: str
    run: int
    node: int
    block: int
    flags: int
    count: int
    """How many of the template's pages have this text."""
    is_constant: bool
    is_usable: bool

    @property
    def is_link(self) -> bool:
        return bool(self.flags & Inside.LINK)

    @property
    def is_repeated(self) -> bool:
        return self.count > 1


class Pieces:
    def __init__(self, page: Page, template: Match, headline_block: int) -> None:
        self.page = page
        self.all: list[Piece] = []
        least_count = max(2, CONSTANT_SHARE * template.pages)
        for index, (text, run, count) in enumerate(zip(*page.pieces, template.counts, strict=True)):
            node, block = page.outline.run_nodes[run], page.run_blocks[run]
            flags = page.outline.flags[node]
            is_usable = not flags & NO_DATA and (
                block not in template.navigation or bool(flags & Inside.LINK)
            )
            self.all.append(
                Piece(index, text, run, node, block, flags, count, count >= least_count, is_usable)
            )
        self.headline = self.lesser_heading(headline_block)

    def lesser_heading(self, block: int) -> Piece | None:
        """Return the headline's varying piece where it is a lesser heading. An h1 is known by its tag."""
        first = next((piece for piece in self.all if piece.block == block and not piece.is_constant), None)
        return first if first and first.flags & Inside.HEADING and not first.flags & Inside.H1 else None

    def before(self, piece: Piece) -> Piece | None:
        return self.all[piece.index - 1] if piece.index else None

    def after(self, piece: Piece) -> Piece | None:
        return self.all[piece.index + 1] if piece.index + 1 < len(self.all) else None
