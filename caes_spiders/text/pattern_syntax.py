"""An RE2 expression as a list of terms, which can be changed one by one and joined again."""

import re
from collections.abc import Iterable, Sequence
from typing import NamedTuple

BOUNDARY = r"\b"
TERM = re.compile(
    r"""( \\Q .*? (?: \\E | $ )                                  # quoted text
        | \[ \^? \]? (?: \[:\^?\w+:\] | \\. | [^\]] )* \]        # a class in brackets
        | \\[pPx] \{ [^}]* \} | \\[pP]. | \\x.. | \\.            # an escape
        | \( (?: \? (?: P?<\w+> | [a-zA-Z-]*[:)] ) )?            # a group's opening, or flags
        | . )
        ( (?: [*+?] | \{ \d+ (?: ,\d* )? \} ) \?? )?""",
    re.VERBOSE | re.DOTALL,
)
CLASS = re.compile(r"\.|\[.+|\\[dDsSwWpP].*", re.DOTALL)
SPECIAL = re.compile(r"[\\.+*?()|\[\]{}^$]")


class Term(NamedTuple):
    """A character, a class, a bracket or a bar, and how often it repeats."""

    text: str
    repeat: str = ""

    @property
    def is_class(self) -> bool:
        return CLASS.fullmatch(self.text) is not None

    @property
    def opens(self) -> bool:
        return self.text.startswith("(") and not self.text.endswith(")")

    @property
    def closes(self) -> bool:
        return self.text == ")"


def terms_of(expression: str) -> list[Term]:
    return [Term(*parts) for parts in TERM.findall(expression)]


def joined(terms: Iterable[Term]) -> str:
    return "".join(term.text + term.repeat for term in terms)


def literal(text: str) -> str:
    """Return an expression for just this text. It escapes less than `re.escape`, to be readable."""
    return SPECIAL.sub(r"\\\g<0>", text)


def repeat_of(least: int, most: int | None) -> str:
    short = {(1, 1): "", (0, 1): "?", (0, None): "*", (1, None): "+"}
    return short.get((least, most), f"{{{least}}}" if least == most else f"{{{least},{most or ''}}}")


def closing_of(terms: Sequence[Term], opening: int) -> int:
    """Return the index of the bracket that closes a group."""
    depth = 0
    for index in range(opening, len(terms)):
        depth += terms[index].opens - terms[index].closes
        if not depth:
            return index
    return len(terms)


def alternatives(terms: Sequence[Term]) -> list[list[Term]]:
    """Split at the bars that stand in no group."""
    parts: list[list[Term]] = [[]]
    depth = 0
    for term in terms:
        depth += term.opens - term.closes
        if term.text == "|" and not depth:
            parts.append([])
        else:
            parts[-1].append(term)
    return parts
