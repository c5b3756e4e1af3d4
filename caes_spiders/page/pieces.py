"""A page's text in the pieces by which its template's pages are compared."""

import re
from typing import NamedTuple

from caes_spiders.page.outline import folded

LABEL_AND_VALUE = re.compile(r"([^\W\d][^:：.!?]{0,40}(?:：|:(?= )|:(?=\w)))(.+)")


class TextPieces(NamedTuple):
    """Each text run or, of a run such as "Colour: red", the label and the value."""

    texts: list[str]
    runs: list[int]


def pieces_of(runs: list[str]) -> TextPieces:
    pieces = texts, numbers = TextPieces([], [])
    for run, text in enumerate(map(folded, runs)):
        if (":" in text or "：" in text) and (parts := LABEL_AND_VALUE.fullmatch(text)):
            texts.append(parts[1])
            numbers.append(run)
            text = parts[2].lstrip()
        texts.append(text)
        numbers.append(run)
    return pieces
