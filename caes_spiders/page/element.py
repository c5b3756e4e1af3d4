"""An element of a page's tree, for what the outline leaves out: scripts, meta tags, a form's fields."""

from dataclasses import dataclass

from lxml.cssselect import CSSSelector

from caes_spiders.page.tree import RawElement


@dataclass(frozen=True, slots=True)
class Element:
    """A read-only element that does not show which parser made it."""

    raw: RawElement

    @property
    def tag(self) -> str:
        return str(self.raw.tag)

    @property
    def attributes(self) -> dict[str, str]:
        return dict(self.raw.items())

    @property
    def text(self) -> str:
        """All text inside, as written."""
        return "".join(self.raw.itertext())

    @property
    def parent(self) -> "Element | None":
        return wrapped(self.raw.getparent())

    @property
    def previous(self) -> "Element | None":
        return wrapped(self.raw.getprevious())

    @property
    def next(self) -> "Element | None":
        return wrapped(self.raw.getnext())

    @property
    def contents(self) -> list["str | Element"]:
        """The texts and the elements directly inside, in order."""
        parts = [self.raw.text, *(part for child in self.raw for part in (Element(child), child.tail))]
        return [part for part in parts if part]

    def get(self, name: str, default: str = "") -> str:
        return self.raw.get(name, default)

    def select(self, css: str) -> list["Element"]:
        """Return the elements that a CSS selector matches, from this one down, in page order."""
        return [Element(raw) for raw in CSSSelector(css, translator="html")(self.raw)]


def wrapped(raw: RawElement | None) -> Element | None:
    return None if raw is None else Element(raw)
