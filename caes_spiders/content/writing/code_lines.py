"""A listing's exact text, however a highlighter has cut it up."""

import re
from functools import lru_cache

from caes_spiders.content.writing.code import KEEPS_SPACES, NUMBERS, pattern
from caes_spiders.page import Element, Page
from caes_spiders.schema.plain import plain_value

UNSELECTABLE = re.compile(r"user-select\s*:\s*none|select-none")
LINE_TAGS = frozenset({"div", "p", "li", "tr", "pre"})
SKIPPED_TAGS = frozenset({"button", "script", "style", "svg", "textarea", "template"})
# Between these, white space only lays out the source of the page.
LAYOUT_TAGS = frozenset({"table", "tbody", "tr", "ol", "ul"})


def listing_text(page: Page, node: int) -> str:
    """Return a listing's lines with their indentation, and without their numbers."""
    root, first = page.element(node), page.outline.runs[page.outline.starts[node]].strip()
    if first == "1":
        # Numbers that no class gives away show in that they count the lines.
        lines = read_lines(root, next_number=1)
        if (lines.next_number or 0) - 2 >= max(str(lines).count("\n"), 1) and str(lines):
            return str(lines)
    return str(read_lines(root, next_number=None))


def read_lines(root: Element, next_number: int | None) -> "Lines":
    keeps_spaces = root.tag in ("pre", "code") or bool(KEEPS_SPACES.search(root.get("style")))
    lines = Lines(next_number)
    stack: list[tuple[Element | str | None, bool]] = []  # None ends a line's element
    stack += [(part, keeps_spaces) for part in reversed(parts_of(root))]
    while stack:
        part, is_exact = stack.pop()
        if part is None:
            lines.close()
        elif isinstance(part, str):
            lines.write(part, is_exact)
        elif part.tag == "br":
            lines.write("\n", True)
        elif not lines.is_number(part) and not is_beside_code(part):
            if is_line(part):
                lines.open()
                stack.append((None, is_exact))
            is_exact = is_exact or part.tag in ("pre", "code")
            stack += [(inner, is_exact) for inner in reversed(parts_of(part))]
    return lines


class Lines:
    """Gathers code in which a line may be ended by a line break, by its element, or by both."""

    def __init__(self, next_number: int | None) -> None:
        self.next_number = next_number
        self.pieces: list[str] = []
        self.is_blank = False
        """A line's element is open, and nothing has been written in it."""
        self.was_ended = False
        """The last line was ended by its element alone, so a line break that follows is the same end."""

    def __str__(self) -> str:
        text = plain_value("".join(self.pieces)).replace("\xa0", " ").replace("\u200b", "")
        text = re.sub(r"\r\n?", "\n", text)
        return re.sub(r"\A(?:[ \t]*\n)+", "", text.rstrip())

    def is_number(self, element: Element) -> bool:
        """Tell whether an element holds just the next line's number, and if so count it."""
        if self.next_number is None or (self.pieces and not self.pieces[-1].endswith("\n")):
            return False
        if [part.strip() if isinstance(part, str) else part for part in element.contents] != [
            str(self.next_number)
        ]:
            return False
        self.next_number += 1
        return True

    def write(self, text: str, is_exact: bool) -> None:
        if not is_exact:
            text = re.sub(r"\s*\n[ \t\r\n]*", "", text) if text.isspace() else text.replace("\n", "")
        if self.was_ended and text.lstrip(" \t\r").startswith("\n"):
            text = text.partition("\n")[2]
            self.was_ended = False
        if text:
            self.pieces.append(text)
            self.is_blank = self.was_ended = False

    def open(self) -> None:
        if self.pieces and not self.pieces[-1].endswith("\n") and not self.is_indented():
            self.pieces.append("\n")
        self.is_blank, self.was_ended = True, False

    def close(self) -> None:
        if self.is_blank or (self.pieces and not self.pieces[-1].endswith("\n")):
            self.pieces.append("\n")
            self.is_blank, self.was_ended = False, True

    def is_indented(self) -> bool:
        return not self.pieces[-1].rpartition("\n")[2].strip() and "\n" in "".join(self.pieces[-2:])


def parts_of(element: Element) -> list[Element | str]:
    parts = element.contents
    if element.tag not in LAYOUT_TAGS:
        return parts
    elements = [part for part in parts if isinstance(part, Element)]
    is_numbered = element.tag == "tr" and len(elements) > 1 and NUMBERS.fullmatch(elements[0].text or "0")
    return [*elements[1:]] if is_numbered else [*elements]


def is_line(element: Element) -> bool:
    if element.tag in LINE_TAGS:
        return True
    return bool((classes := element.get("class")) and is_line_class(classes))


def is_line_class(classes: str) -> bool:
    return ("line" in classes or "row" in classes or "Line" in classes) and bool(
        pattern("line").search(classes)
    )


def is_beside_code(element: Element) -> bool:
    """Tell whether an element inside a listing is a line's number or a control."""
    if element.tag in SKIPPED_TAGS:
        return True
    attributes = element.attributes
    classes = attributes.get("class", "")
    is_control, is_number = named_beside(classes)
    is_number = (
        is_number or "aria-hidden" in attributes or bool(UNSELECTABLE.search(attributes.get("style", "")))
    )
    if is_control:
        return not element.select("code, pre")
    return is_number and not is_line_class(classes) and bool(NUMBERS.fullmatch(element.text))


@lru_cache(maxsize=512)
def named_beside(classes: str) -> tuple[bool, bool]:
    """Return whether class names are those of a control, and whether of a line's number."""
    return bool(pattern("control").search(classes)), bool(
        pattern("number").search(classes) or UNSELECTABLE.search(classes)
    )
