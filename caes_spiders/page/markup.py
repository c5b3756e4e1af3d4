"""What a page says about itself to machines: meta tags, JSON-LD, microdata and RDFa."""

import html
import json
import re
from collections.abc import Iterator
from functools import cached_property
from itertools import islice
from typing import Any, TypeAlias

import chompjs
from lxml import etree

from caes_spiders.page.tree import RawElement

Thing: TypeAlias = dict[str, Any]

# For microdata and RDFa: the attributes that open an item, give its type, and name a property.
SYNTAXES = (("itemscope", "itemtype", "itemprop"), ("typeof", "typeof", "property"))
VALUE_ATTRIBUTES = ("content", "datetime", "src", "resource")
VOCABULARY = re.compile(r".*[/:#]", re.DOTALL)
# Text nodes read for one property. Without a bound, nested properties would cost their square.
MAX_VALUE_PIECES = 30


class Markup:
    """A page's embedded markup, each kind read on first use."""

    def __init__(self, root: RawElement, source: str) -> None:
        self.root, self.source = root, source

    @cached_property
    def heads(self) -> dict[str, list[RawElement]]:
        """The elements that speak to machines, by tag."""
        found: dict[str, list[RawElement]] = {tag: [] for tag in ("title", "meta", "link", "script", "base")}
        for element in self.root.iter(*found):
            found[str(element.tag)].append(element)
        return found

    @cached_property
    def title(self) -> str:
        return " ".join("".join(element.text or "" for element in self.heads["title"][:1]).split())

    @cached_property
    def meta(self) -> dict[str, str]:
        """The first content of each meta tag, by lower-cased property or name."""
        found: dict[str, str] = {}
        for element in self.heads["meta"]:
            name = element.get("property") or element.get("name") or element.get("itemprop")
            if name and (content := element.get("content", "").strip()):
                found.setdefault(name.lower(), content)
        return found

    @cached_property
    def links(self) -> dict[str, str]:
        """The first address of each link tag, by lower-cased relation."""
        return {link.get("rel", "").lower(): link.get("href", "") for link in reversed(self.heads["link"])}

    @cached_property
    def items(self) -> list[Thing]:
        """Every typed schema.org item in JSON-LD's shape, nested ones too, outermost first."""
        scripts = (s.text for s in self.heads["script"] if "ld+json" in s.get("type", "").lower() and s.text)
        found = [item for script in scripts for item in typed_items(read_json(script))]
        for scope, kind, name in SYNTAXES:
            if f"{kind}=" in self.source:
                found += inline_items(self.root, scope, kind, name)
        return found

    @cached_property
    def items_by_type(self) -> dict[str, list[Thing]]:
        found: dict[str, list[Thing]] = {}
        for item in self.items:
            for name in types_of(item):
                found.setdefault(name, []).append(item)
        return found

    @cached_property
    def items_by_id(self) -> dict[str, Thing]:
        return {item["@id"]: item for item in reversed(self.items) if isinstance(item.get("@id"), str)}

    def of_type(self, *types: str) -> list[Thing]:
        """Return the items that have any of these schema.org types."""
        return list({id(item): item for name in types for item in self.items_by_type.get(name, ())}.values())

    def parts(self, item: Thing, name: str) -> list[Thing]:
        """Return the items that a property holds, following references within a graph."""
        parts = (value for value in as_list(item.get(name)) if isinstance(value, dict))
        return [
            self.items_by_id.get(str(part.get("@id")), part) if len(part) == 1 else part for part in parts
        ]


def as_list(value: Any) -> list[Any]:
    return value if isinstance(value, list) else [] if value is None else [value]


def text_at(item: Thing, *names: str) -> str | None:
    """Return the first of these properties that has a value, as text. An item stands for its name."""
    for value in (value for name in names for value in as_list(item.get(name))):
        if isinstance(value, dict):
            value = next(
                (value[key] for key in ("name", "@value", "url", "value", "@id") if key in value), None
            )
        is_plain = isinstance(value, str | int | float) and not isinstance(value, bool)
        # Shop plug-ins escape text that their platform has escaped already.
        if is_plain and (text := " ".join(html.unescape(html.unescape(str(value)[:5000])).split())):
            return text
    return None


def number_at(item: Thing, *names: str) -> float | None:
    """Return the first number in the first of these properties that has a value."""
    number = re.search(
        r"[0-9]{1,9}(?:[.,][0-9]{1,9})?",
        re.sub(r"(?<=[0-9]),(?=[0-9]{3}\b)", "", text_at(item, *names) or ""),
    )
    return float(number[0].replace(",", ".")) if number else None


def types_of(item: Thing) -> set[str]:
    """Return an item's types without their vocabulary, such as {"Product"}."""
    return {local_name(name) for name in as_list(item.get("@type")) if isinstance(name, str)}


def local_name(name: str) -> str:
    return name if name.isalnum() else VOCABULARY.sub("", name[:200].rstrip("/"), 1)


def read_json(script: str) -> Any:
    try:
        return json.loads(script, strict=False)
    except (ValueError, RecursionError):
        pass
    try:
        return chompjs.parse_js_object(html.unescape(script))
    except (ValueError, RecursionError):
        return None


def typed_items(value: Any) -> Iterator[Thing]:
    queue = [value]
    for value in queue:
        if isinstance(value, dict):
            if "@type" in value:
                yield value
            queue.extend(value.values())
        elif isinstance(value, list):
            queue.extend(value)


def inline_items(root: RawElement, scope: str, kind: str, name: str) -> list[Thing]:
    """Return the items that attributes of the page's own elements describe."""
    items: dict[RawElement, Thing] = {}
    # Several times quicker than asking each element whether it has any of the three.
    queries = [etree.XPath(f"descendant-or-self::*/@{one}") for one in {scope, kind, name}]
    marked = {value.getparent() for query in queries for value in query(root)}
    for element in filter(marked.__contains__, root.iter()) if marked else ():
        if element.get(scope) is not None or element.get(kind):
            items[element] = {"@type": element.get(kind, "").split()}
        if names := element.get(name):
            owner = next((items[above] for above in element.iterancestors() if above in items), {})
            for one in map(local_name, names.split()[:5]):
                if one != "@type":
                    owner.setdefault(one, []).append(items.get(element) or inline_value(element, one))
    return list(items.values())


def inline_value(element: RawElement, name: str) -> str:
    attributes = (
        VALUE_ATTRIBUTES
        if element.tag == "a" and name in ("name", "brand", "author")
        else (*VALUE_ATTRIBUTES, "href")
    )
    stated = next(filter(None, map(element.get, attributes)), None)
    return stated or "".join(map(str, islice(element.itertext(), MAX_VALUE_PIECES)))[:5000]
