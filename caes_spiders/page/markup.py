"""What a page says about itself to machines: meta tags, JSON-LD, microdata and RDFa."""

import html
import json
from collections.abc import Iterator
from functools import cached_property
from typing import Any, TypeAlias

import chompjs
from lxml import etree

from caes_spiders.page.tree import Element

Item: TypeAlias = dict[str, Any]

ITEM_SCOPES = etree.XPath("//@itemscope/..")


class Markup:
    """A page's embedded markup, each kind read on first use."""

    def __init__(self, root: Element) -> None:
        self.root = root

    @cached_property
    def title(self) -> str:
        element = next(self.root.iter("title"), None)
        return "" if element is None else " ".join((element.text or "").split())

    @cached_property
    def meta(self) -> dict[str, str]:
        """The first content of each meta tag, by lower-cased property or name."""
        found: dict[str, str] = {}
        for element in self.root.iter("meta"):
            name = element.get("property") or element.get("name") or element.get("itemprop")
            if name and (content := element.get("content", "").strip()):
                found.setdefault(name.lower(), content)
        return found

    @cached_property
    def links(self) -> dict[str, str]:
        """The first address of each link tag, by lower-cased relation."""
        links = [(link.get("rel", "").lower(), link.get("href", "")) for link in self.root.iter("link")]
        return dict(reversed(links))

    @cached_property
    def items(self) -> list[Item]:
        """Every typed schema.org item in JSON-LD's shape, nested ones too, outermost first."""
        scripts = (s.text for s in self.root.iter("script") if "ld+json" in s.get("type", "") and s.text)
        found = [item for script in scripts for item in typed_items(read_json(script))]
        return found + [{"@type": scope.get("itemtype", "")} for scope in ITEM_SCOPES(self.root)]

    def of_type(self, *types: str) -> list[Item]:
        """Return the items that have any of these schema.org types."""
        return [item for item in self.items if not types_of(item).isdisjoint(types)]


def types_of(item: Item) -> set[str]:
    """Return an item's types without their vocabulary, such as {"Product"}."""
    declared = item.get("@type")
    names = declared if isinstance(declared, list) else [declared]
    return {name.rstrip("/").rsplit("/", 1)[-1] for name in names if isinstance(name, str)}


def read_json(script: str) -> Any:
    try:
        return json.loads(script, strict=False)
    except (ValueError, RecursionError):
        pass
    try:
        return chompjs.parse_js_object(html.unescape(script))
    except (ValueError, RecursionError):
        return None


def typed_items(value: Any) -> Iterator[Item]:
    queue = [value]
    for value in queue:
        if isinstance(value, dict):
            if "@type" in value:
                yield value
            queue.extend(value.values())
        elif isinstance(value, list):
            queue.extend(value)
