"""schema.org things in JSON-LD's shape, and their values."""

import html
import re
from collections.abc import Iterator
from typing import Any, TypeAlias

Thing: TypeAlias = dict[str, Any]

VOCABULARY = re.compile(r".*[/:#]", re.DOTALL)
MAX_TEXT_LENGTH = 5000
NUMBER = re.compile(r"[0-9]{1,9}(?:[.,][0-9]{1,9})?")
THOUSANDS = re.compile(r"(?<=[0-9]),(?=[0-9]{3}\b)")


def as_list(value: Any) -> list[Any]:
    return value if isinstance(value, list) else [] if value is None else [value]


def plain_text(value: Any) -> str | None:
    """Return a string or a number as text with its white space folded."""
    if not isinstance(value, str | int | float) or isinstance(value, bool):
        return None
    # Shop plug-ins escape text that their platform has escaped already.
    return " ".join(html.unescape(html.unescape(str(value)[:MAX_TEXT_LENGTH])).split()) or None


def text_at(thing: Thing, *names: str) -> str | None:
    """Return the first of these properties that has a value, as text. A thing stands for its name."""
    for value in (value for name in names if name in thing for value in as_list(thing[name])):
        if isinstance(value, dict):
            stated = (value[key] for key in ("name", "@value", "url", "value", "@id") if key in value)
            value = next(iter(as_list(next(stated, None))), None)
        if text := plain_text(value):
            return text
    return None


def number_at(thing: Thing, *names: str) -> float | None:
    """Return the first number in the first of these properties that has a value."""
    number = NUMBER.search(THOUSANDS.sub("", text_at(thing, *names) or ""))
    return float(number[0].replace(",", ".")) if number else None


def types_of(thing: Thing) -> set[str]:
    """Return a thing's types without their vocabulary, such as {"Product"}."""
    return {local_name(name) for name in as_list(thing.get("@type")) if isinstance(name, str)}


def local_name(name: str) -> str:
    return name if name.isalnum() else VOCABULARY.sub("", name[:200].rstrip("/"), 1)


def property_name(name: str) -> str:
    """Return a property as schema.org spells it: "offers" for "schema:offers" or "Offers"."""
    name = local_name(name)
    return name.lower() if name.isupper() else name[:1].lower() + name[1:]


def typed_things(value: Any) -> Iterator[Thing]:
    """Yield the things of a JSON-LD document that have a type, or an id and more, outermost first."""
    queue = [value]
    for value in queue:
        if isinstance(value, dict):
            queue.extend(value.values())
            if "@type" in value or ("@id" in value and len(value) > 1):
                for name in [name for name in value if ":" in name or name[:1].isupper()]:
                    value.setdefault(property_name(name), value.pop(name))
                yield value
        elif isinstance(value, list):
            queue.extend(value)
