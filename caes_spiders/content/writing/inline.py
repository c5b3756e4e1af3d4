"""One block as Markdown: its links, emphasis and code, with all other text escaped."""

import re
import unicodedata
from dataclasses import dataclass

from caes_spiders.content.writing.formulas import DELIMITED, Formula
from caes_spiders.content.writing.node_search import nearest
from caes_spiders.content.writing.notation import Notation
from caes_spiders.page import Inside, Page
from caes_spiders.page.outline import folded
from caes_spiders.schema.plain import plain_value
from caes_spiders.text.stems import Stems

# It opens with a plain set of characters, which the matcher skips to quickly.
SPECIAL = re.compile(r"[\\`*\[\]<|~&_](?:(?<![&_])|(?<=&)(?=#?\w+;)|(?<=_)(?:(?<![^\W_]_)|(?![^\W_])))")
SIGNS = Stems("\\`*[]<|~&_$")
URL_ESCAPES = {ord(character): f"%{ord(character):02X}" for character in " ()<>\\|`"}
STYLES = Inside.LINK | Inside.EMPHASIS | Inside.CODE | Inside.STRUCK
CODE = "`"
# What makes text between the marks of a formula LaTeX, rather than brackets that were escaped.
LATEX_SIGN = re.compile(r"[\\^_={]|^\s*[a-zA-Z]\s*$")


@dataclass(slots=True)
class Span:
    """Neighbouring text of one style."""

    text: str
    link: int | None = None
    mark: str = ""
    is_markdown: bool = False


def inline_lines(notation: Notation, index: int) -> list[str]:
    """Return a block's lines, as `br` elements break it."""
    page = notation.page
    block, outline = page.blocks[index], page.outline
    is_plain = block.stop - block.start == 1 and not outline.flags[outline.run_nodes[block.start]] & STYLES
    if is_plain and index not in notation.changed_blocks:
        return [escaped(block.text)]
    lines: list[list[Span]] = [[]]
    last_run = block.start
    for run, (text, markdown) in notation.spelled(block):
        if markdown == "":
            continue
        if run != last_run and run in page.broken_runs:
            lines.append([])
        spans, last_run = lines[-1], run
        link, mark = (None, "") if markdown else style_of(page, outline.run_nodes[run])
        if (
            not markdown
            and spans
            and (spans[-1].link, spans[-1].mark, spans[-1].is_markdown) == (link, mark, False)
        ):
            spans[-1].text += text
        else:
            spans.append(Span(markdown or text, link, mark, bool(markdown)))
    in_table = bool(outline.flags[block.node] & Inside.TABLE)
    return list(filter(None, (joined(page, spans, in_table) for spans in lines)))


def style_of(page: Page, node: int) -> tuple[int | None, str]:
    """Return the link that a node stands in, and the mark that wraps its text."""
    flags = page.outline.flags[node]
    if not flags & STYLES:
        return None, ""
    link = nearest(page, node, "a") if flags & Inside.LINK else None
    if link is not None and flags & Inside.HEADING and page.attribute(link, "href").startswith("#"):
        link = None
    if flags & (Inside.CODE | Inside.STRUCK):
        return link, CODE if flags & Inside.CODE else "~~"
    if not flags & Inside.EMPHASIS or flags & Inside.HEADING:
        return link, ""
    is_strong, is_stressed = (
        nearest(page, node, "b", "strong", reach=6),
        nearest(page, node, "i", "em", reach=6),
    )
    return link, "**" * (is_strong is not None) + "*" * (is_stressed is not None)


def joined(page: Page, spans: list[Span], in_table: bool) -> str:
    pieces, url = [""], None
    for number, span in enumerate(spans):
        before = spans[number - 1] if number else None
        after = spans[number + 1] if number + 1 < len(spans) else None
        text = folded(span.text)
        if span.text[0].isspace() and not pieces[-1].endswith(" "):
            pieces.append(" ")
        if not text:
            continue
        opens_link = span.link is not None and (before is None or before.link != span.link)
        if opens_link and span.link is not None and (url := page.absolute(page.attribute(span.link, "href"))):
            if pieces[-1].endswith("!"):
                pieces[-1] = pieces[-1][:-1] + r"\!"  # or the link would become a picture
            pieces.append("[")
        if span.is_markdown:
            pieces.append(text.replace("|", r"\|") if in_table else text)
        elif span.mark == CODE:
            pieces.append(" " * pieces[-1].endswith(CODE) + as_code(text, in_table))
        elif span.mark:
            is_held = (
                not span.text[0].isspace() and holds(before, -1),
                not span.text[-1].isspace() and holds(after, 0),
            )
            pieces.append(emphasised(text, span.mark, *is_held))
        else:
            pieces.append(escaped(text))
        if url and (after is None or after.link != span.link):
            pieces.append(f"]({url.translate(URL_ESCAPES)})")
            url = None
        if span.text[-1].isspace():
            pieces.append(" ")
    return "".join(pieces).strip()


def holds(neighbour: Span | None, side: int) -> bool:
    """Tell whether a neighbour touches a span with a letter, or with marks of its own."""
    if neighbour is None or neighbour.text[side].isspace():
        return False
    return (
        bool(neighbour.mark)
        or neighbour.is_markdown
        or is_wordlike(neighbour.text[side])
        or not neighbour.text[side].isascii()
    )


def emphasised(text: str, mark: str, is_held_before: bool, is_held_after: bool) -> str:
    """CommonMark reads no mark between punctuation and a word, so such punctuation stays outside."""
    start, stop = 0, len(text)
    while is_held_before and start < stop and not is_wordlike(text[start]):
        start += 1
    while is_held_after and start < stop and not is_wordlike(text[stop - 1]):
        stop -= 1
    if start == stop:
        return escaped(text)
    return f"{escaped(text[:start])}{mark}{escaped(text[start:stop])}{mark}{escaped(text[stop:])}"


def is_wordlike(character: str) -> bool:
    return unicodedata.category(character)[0] not in "PSZ"


def as_code(text: str, in_table: bool) -> str:
    text = str(plain_value(text))
    fence, pad = backticks(text, 1), " " * (CODE in text)
    return fence + pad + (text.replace("|", r"\|") if in_table else text) + pad + fence


def escaped(text: str) -> str:
    """Return text that Markdown reads as text. LaTeX that waits for a script to draw it becomes a formula."""
    if not SIGNS.occur_in(text):
        return text
    if "\\" not in text and text.count("$") < 2:
        return SPECIAL.sub(backslashed, text)
    pieces, done = [], 0
    for match in DELIMITED.finditer(text):
        latex = match[match.lastindex or 0]
        if LATEX_SIGN.search(latex):
            formula = Formula(latex.strip().replace("|", r"\vert "), match.lastgroup in ("display", "double"))
            pieces += [SPECIAL.sub(backslashed, text[done : match.start()]), formula.markdown]
            done = match.end()
    return "".join(pieces) + SPECIAL.sub(backslashed, text[done:])


def backslashed(special: re.Match[str]) -> str:
    return f"\\{special[0]}"


def backticks(text: str, least: int) -> str:
    """Return a run of backticks that the text cannot close."""
    return CODE * max([least, *(len(run) + 1 for run in re.findall("`+", text))])
