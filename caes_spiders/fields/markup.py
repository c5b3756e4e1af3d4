"""The schema.org items that a page declares, in JSON-LD's shape whichever syntax it uses."""

from typing import Any

from caes_spiders.page import Page
from caes_spiders.page.declared import local_name
from caes_spiders.page.declared.subjects import outermost

# Microdata can make a thing a part of itself, or of many others, so the copy is bounded.
MAX_DEPTH, MAX_VALUES = 12, 20_000


def find_markup(page: Page) -> list[dict[str, Any]]:
    """Return the outermost items. A property with one value has it without a list around it."""
    budget = MAX_VALUES

    def copied(value: Any, depth: int) -> Any:
        nonlocal budget
        if not isinstance(value, dict | list):
            return value
        budget -= len(value)
        if depth > MAX_DEPTH or budget < 0:
            return None
        if isinstance(value, list):
            return (
                copied(value[0], depth + 1) if len(value) == 1 else [copied(one, depth + 1) for one in value]
            )
        thing = {
            key: copied(member, depth + 1)
            for key, member in value.items()
            if key not in ("@context", "@graph")
        }
        if isinstance(kind := thing.get("@type"), str | list):
            thing["@type"] = (
                local_name(kind) if isinstance(kind, str) else [local_name(str(one)) for one in kind]
            )
        return thing

    return list(filter(None, (copied(thing, 0) for thing in outermost(page.declared.items, ("@graph",)))))
