"""The schema.org items that a page declares, in JSON-LD's shape whichever syntax it uses."""

from typing import Any

from caes_spiders.page import Page
from caes_spiders.page.declared import local_name
from caes_spiders.page.declared.subjects import outermost

# Microdata can make a thing a part of itself, or of many others, so the copy is bounded.
MAX_DEPTH, MAX_VALUES = 12, 20_000


def find_markup(page: Page) -> list[dict[str, Any]]:
    """Return the outermost items. A property with one value has it without a list around it."""
    copier = Copier()
    return list(filter(None, (copier.copied(thing) for thing in outermost(page.declared.items, ("@graph",)))))


class Copier:
    def __init__(self) -> None:
        self.budget = MAX_VALUES

    def copied(self, value: Any, depth: int = 0) -> Any:
        if not isinstance(value, dict | list):
            return value
        self.budget -= len(value)
        if depth > MAX_DEPTH or self.budget < 0:
            return None
        if isinstance(value, list):
            members = [self.copied(one, depth + 1) for one in value]
            return members[0] if len(members) == 1 else members
        thing = {
            key: self.copied(member, depth + 1)
            for key, member in value.items()
            if key not in ("@context", "@graph")
        }
        if isinstance(kind := thing.get("@type"), str | list):
            thing["@type"] = (
                local_name(kind) if isinstance(kind, str) else [local_name(str(one)) for one in kind]
            )
        return thing
