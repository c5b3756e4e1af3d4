"""The formats that carry whole results: JSON, JSON Lines and XML."""

import json
import re
from collections.abc import Mapping
from typing import IO, Any
from xml.sax.saxutils import XMLGenerator
from xml.sax.xmlreader import AttributesImpl

from caes_spiders.export.columns import Layout
from caes_spiders.export.feed import Feed
from caes_spiders.export.rows import chunk_rows, page_values, product_values, row_of
from caes_spiders.schema.pages import values_of
from caes_spiders.schema.result import Result

XML_NAME = re.compile(r"[A-Za-z_]\w*", re.ASCII)
# Their keys come from pages and users.
LABELLED_FIELDS = ("fields", "extras", "options")


def items_of(result: Result, layout: Layout) -> list[dict[str, Any]]:
    if layout.rows != "chunks":
        return [chosen_values(result, layout)]
    columns = layout.columns()
    rows = chunk_rows(result, columns, layout.chunk_size)
    return [{heading: row[name] for name, heading in columns.items()} for row in rows]


def chosen_values(result: Result, layout: Layout) -> dict[str, Any]:
    """Return the whole result, or only the fields that the user named, under their headings."""
    if not layout.fields:
        return values_of(result)
    own = product_values(result) if result.product else page_values(result)
    row = row_of(result, own | values_of(result), layout.fields)
    return {heading: row[name] for name, heading in layout.fields.items()}


class JsonLinesFeed(Feed):
    label, grows = "JSON Lines", True

    def __init__(self, file: IO[bytes], layout: Layout, *, ensure_ascii: bool = False, **style: Any) -> None:
        super().__init__(file, layout)
        self.encoder = json.JSONEncoder(ensure_ascii=ensure_ascii, **style)

    def add(self, result: Result) -> None:
        for item in items_of(result, self.layout):
            self.write(self.encoder.encode(item).encode())

    def write(self, item: bytes) -> None:
        self.file.write(item + b"\n")


class JsonFeed(JsonLinesFeed):
    label, grows = "JSON", False
    is_empty = True

    def write(self, item: bytes) -> None:
        self.file.write((b"[\n" if self.is_empty else b",\n") + item)
        self.is_empty = False

    def close(self) -> None:
        self.file.write(b"[\n]\n" if self.is_empty else b"\n]\n")


class XmlFeed(Feed):
    """Writes a key that may be no XML name as `<value name="key">`, and None as an empty element."""

    label = "XML"

    def __init__(
        self, file: IO[bytes], layout: Layout, item_element: str = "item", root_element: str = "items"
    ) -> None:
        super().__init__(file, layout)
        self.item_element, self.root_element = item_element, root_element
        self.xml = XMLGenerator(file, "utf-8")
        self.xml.startDocument()
        self.xml.startElement(root_element, AttributesImpl({}))

    def add(self, result: Result) -> None:
        for item in items_of(result, self.layout):
            self.xml.ignorableWhitespace("\n")
            self.write(self.item_element, item, labelled=False)

    def close(self) -> None:
        self.xml.ignorableWhitespace("\n")
        self.xml.endElement(self.root_element)
        self.xml.endDocument()

    def write(self, name: str | None, value: Any, *, labelled: bool) -> None:
        tag = name if name and not labelled and XML_NAME.fullmatch(name) else "value"
        self.xml.startElement(
            tag, AttributesImpl({"name": name} if name and (labelled or name != tag) else {})
        )
        if isinstance(value, Mapping):
            for key, member in value.items():
                self.write(key, member, labelled=labelled or name in LABELLED_FIELDS)
        elif isinstance(value, list):
            for member in value:
                self.write(None, member, labelled=labelled)
        elif value is not None:
            self.xml.characters(str(value))
        self.xml.endElement(tag)
