"""The XML files that a site publishes beside its pages."""

from collections.abc import Iterator
from contextlib import suppress
from io import BytesIO

from lxml import etree


def xml_elements(source: bytes, name: str) -> list[tuple[dict[str, str], str]]:
    """Return the attributes and the text of each element of this name, in any namespace."""
    parser = etree.XMLParser(recover=True, resolve_entities=False)
    root: etree._Element | None = etree.fromstring(source.strip() or b"<none/>", parser)
    found = () if root is None else root.iter(f"{{*}}{name}")
    return [(dict(element.items()), element.text or "") for element in found]


def xml_leaves(source: bytes) -> Iterator[tuple[tuple[str, ...], dict[str, str], str]]:
    """Yield each element's path of names, attributes and text, keeping little of a long file in memory."""
    path: list[str] = []
    events = etree.iterparse(BytesIO(source), ("start", "end"), recover=True, resolve_entities=False)
    with suppress(etree.XMLSyntaxError):  # Even in recovery, where the file ends with no element.
        for event, element in events:
            if event == "start":
                path.append(str(element.tag).rpartition("}")[2])
                continue
            yield tuple(path), dict(element.items()), (element.text or "").strip()
            path.pop()
            element.clear()
            while (parent := element.getparent()) is not None and element.getprevious() is not None:
                del parent[0]
