"""An element of a page's tree, for what the outline leaves out: scripts, meta tags, a form's fields."""

from caes_spiders.page.tree import RawElement


class Element:
    """A read-only element that does not show which parser made it."""

    __slots__ = ("raw", "written")

    def __init__(self, raw: RawElement) -> None:
        self.raw = raw
        self.written: dict[str, str | None] | None = None

    def __eq__(self, other: object) -> bool:
        # The parser's own nodes are equal where their HTML is.
        return isinstance(other, Element) and self.raw.mem_id == other.raw.mem_id

    def __hash__(self) -> int:
        return self.raw.mem_id

    @property
    def tag(self) -> str:
        return self.raw.tag or ""

    @property
    def attributes(self) -> dict[str, str]:
        return {name: value or "" for name, value in self.raw.attributes.items()}

    @property
    def text(self) -> str:
        """All text inside, as written."""
        return self.raw.text()

    @property
    def parent(self) -> "Element | None":
        parent = self.raw.parent
        return Element(parent) if parent is not None and parent.is_element_node else None

    @property
    def contents(self) -> list["str | Element"]:
        """The texts and the elements directly inside, in order."""
        children = self.raw.iter(include_text=True)
        parts = (Element(child) if child.is_element_node else child.text_content for child in children)
        return [part for part in parts if part]

    def get(self, name: str, default: str = "") -> str:
        # The parser's own look-up is slow where the attribute is missing.
        if self.written is None:
            self.written = self.raw.attributes
        return self.written.get(name if name in self.written else name.lower(), default) or ""

    def select(self, css: str) -> list["Element"]:
        """Return the elements that a CSS selector matches, from this one down, in page order."""
        # The parser gives an element once for each selector of a list that matches it.
        return list({raw.mem_id: Element(raw) for raw in self.raw.css(css)}.values())
