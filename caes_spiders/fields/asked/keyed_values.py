"""The plain values that a page declares under a key: in meta tags, in schema.org's markup, and in scripts."""

import html
import re
from collections.abc import Iterator
from typing import Any, NamedTuple

from caes_spiders.page import Page
from caes_spiders.page.declared import Thing, as_list, types_of

META, MARKUP, DATA = "meta", "markup", "data"
KEY_WORD = re.compile("[A-Za-z][a-z]+")
MAX_VALUE_LENGTH = 2000


class Stated(NamedTuple):
    source: str
    path: tuple[str | int, ...]
    value: str

    @property
    def keys(self) -> tuple[str, ...]:
        return (self.source, *(key for key in self.path if isinstance(key, str)))


def marked_values(page: Page) -> Iterator[Stated]:
    """Yield the meta tags, and each property of each thing under that thing's type."""
    yield from (Stated(META, (name,), plain_text(value)) for name, value in page.declared.meta.items())
    for thing in page.declared.items:
        kind = min(types_of(thing), default="")
        for key, members in thing.items():
            if not key.startswith("@") and (
                value := next(filter(None, map(text_of, as_list(members))), None)
            ):
                yield Stated(MARKUP, (kind, key), value)


def script_values(page: Page, key: str) -> Iterator[Stated]:
    """Yield the values in the page's scripts whose key has the longest word of this one."""
    leaves = page.declared.data.leaves(max(KEY_WORD.findall(key), key=len, default=key))
    return (Stated(DATA, path, text) for path, value in leaves if (text := plain_text(value)))


def text_of(value: Any) -> str:
    """Return a property's value as text. A thing stands for its name, or its quantity."""
    if not isinstance(value, dict):
        return plain_text(value)
    return plain_text(value.get("name")) or quantity_of(value)


def quantity_of(thing: Thing) -> str:
    ends = dict.fromkeys(filter(None, (plain_text(thing.get(key)) for key in ("minValue", "maxValue"))))
    number = plain_text(thing.get("value", thing.get("@value"))) or "-".join(ends)
    unit = plain_text(thing.get("unitText") or thing.get("unitCode"))
    return f"{number} {unit}".strip() if number else ""


def plain_text(value: Any) -> str:
    if isinstance(value, list):  # microdata gives each property as a list
        value = next(iter(value), None)
    if isinstance(value, bool):
        return str(value).lower()
    is_plain = isinstance(value, str | int | float)
    return " ".join(html.unescape(str(value)[:MAX_VALUE_LENGTH]).split()) if is_plain else ""
