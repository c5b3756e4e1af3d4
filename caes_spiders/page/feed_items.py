"""The items of an RSS or Atom file, one at a time."""

from collections.abc import Iterator
from pathlib import Path

from lxml import etree

from caes_spiders.schema.errors import CaesError


def feed_items(path: Path) -> Iterator[tuple[int, dict[str, str | None]]]:
    """Yield each item's line, and its parts by name. A link gives its URL, and a part with a price that."""
    try:
        with path.open("rb") as file:
            for _, item in etree.iterparse(file, tag=("{*}item", "{*}entry"), resolve_entities=False):
                parts = {
                    etree.QName(part).localname: part.findtext("{*}price") or part.get("href") or part.text
                    for part in reversed(item.findall("{*}*"))
                }
                yield item.sourceline or 0, parts
                item.clear()
    except OSError as error:
        raise CaesError(f"Cannot read {path}: {error.strerror}.") from error
    except etree.XMLSyntaxError as error:
        raise CaesError(f"{path} is not well-formed XML: {error.msg}.") from error
