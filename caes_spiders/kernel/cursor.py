"""A place in the parser's tree that only moves forward. `cursor.pxi` does the same with no objects."""

from collections.abc import Sequence, Set

from selectolax.lexbor import LexborHTMLParser, LexborNode

# The parser numbers tags, and a number is quicker to get than a name. Texts and comments have numbers too.
SAMPLE = LexborHTMLParser("<body>text<!-- comment --><?instruction?>").tags("body")[0]
NOT_ELEMENTS = frozenset(raw.tag_id for raw in SAMPLE.traverse(include_text=True) if not raw.is_element_node)


class Cursor:
    def __init__(self, root: LexborNode, indexed_names: Set[str]) -> None:
        self.raw: LexborNode | None = root
        self.indexed_names = indexed_names
        self.opened: list[LexborNode] = []
        self.element_ids: list[int] = []
        self.attributes: list[dict[str, str | None]] = []
        """These two have an entry for each element that was entered."""
        self.attribute_names: set[str] = set()
        """Of all elements that were entered or skipped."""
        self.classes = ""
        self.indexed: Sequence[tuple[str, str]] = ()
        """Of the last element that was entered: its class, and its attributes with those names."""

    def read_text(self) -> str:
        """Pass the text up to the next tag, and return it. Comments do not part it."""
        text, raw = "", self.raw
        while raw is not None and raw.tag_id in NOT_ELEMENTS:
            text += raw.text_content or ""
            self.raw = raw = raw.next
        return text

    def tag_number(self) -> int:
        """Return the parser's number for the next element's tag, or -1 at the end of the open element."""
        return -1 if self.raw is None else self.raw.tag_id

    def element(self) -> LexborNode:
        assert self.raw is not None
        return self.raw

    def tag(self) -> str:
        return self.element().tag or ""

    def skip(self) -> None:
        raw = self.element()
        self.attribute_names.update(raw.attributes)
        self.raw = raw.next

    def enter(self, is_opaque: bool) -> None:
        """Open the next element. An opaque one seems empty."""
        raw = self.element()
        attributes = raw.attributes
        self.opened.append(raw)
        self.element_ids.append(raw.mem_id)
        self.attributes.append(attributes)
        self.attribute_names.update(attributes)
        self.classes = attributes.get("class") or ""
        self.indexed = [(name, attributes[name] or "") for name in attributes if name in self.indexed_names]
        self.raw = None if is_opaque else raw.first_child

    def leave(self) -> None:
        self.raw = self.opened.pop().next

    def entered(self) -> tuple[Sequence[int], Sequence[dict[str, str | None]]]:
        return self.element_ids, self.attributes
