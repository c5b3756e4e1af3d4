"""The JSON that a page embeds in scripts and attributes, as trees with key paths."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Any, TypeAlias

from caes_spiders.page.declared.frameworks import NEXT_STREAM, next_rows, unpacked
from caes_spiders.page.declared.literals import Script
from caes_spiders.page.element import Element

KeyPath: TypeAlias = tuple[str | int, ...]

# An attribute whose value is JSON, found in the source because no selector can ask for that.
JSON_VALUE = re.compile(r"""=(?:"\[?\{\s*&(?:quot|#34|#x22);|'\[?\{\s*")""")
ATTRIBUTE_BEFORE = re.compile(r"([\w-]+)\s")
MAX_ATTRIBUTE_NAMES, MAX_ATTRIBUTES = 20, 60
# Objects read for one word. A state larger than this is mostly menus and translations.
MAX_BRANCHES = 20_000


@dataclass(slots=True, eq=False)
class Branch:
    """One object of a tree."""

    members: dict[str, Any]
    steps: KeyPath
    """The keys from the parent to here or, at a root, the name that the page gives the tree."""
    parent: "Branch | None" = None

    @property
    def path(self) -> KeyPath:
        return tuple(step for branch in reversed([self, *self.ancestors()]) for step in branch.steps)

    def ancestors(self) -> Iterator["Branch"]:
        branch = self.parent
        while branch:
            yield branch
            branch = branch.parent

    def under(self, key: str) -> list["Branch"]:
        """Return the object, or the list of objects, that a key holds. References are followed."""
        value = self.members.get(key)
        if isinstance(value, dict):
            return [Branch(self.followed(value), (key,), self)]
        members = enumerate(value) if isinstance(value, list) else ()
        return [Branch(self.followed(one), (key, n), self) for n, one in members if isinstance(one, dict)]

    def followed(self, value: dict[str, Any]) -> dict[str, Any]:
        """Return what a reference of a GraphQL client's cache points at, or else the value itself."""
        reference = value.get("__ref") or (value.get("type") == "id" and value.get("id"))
        if isinstance(reference, str):
            targets = (above.members.get(reference) for above in self.ancestors())
            return next((target for target in targets if isinstance(target, dict)), value)
        return value


class EmbeddedData:
    """Only the scripts and attributes that hold a wanted word are parsed."""

    def __init__(self, root: Element, source: str, scripts: list[Element]) -> None:
        self.root, self.source, self.script_elements = root, source, scripts
        self.known: dict[str, list[Branch]] = {}

    @cached_property
    def scripts(self) -> list[Script]:
        scripts, stream = [], []
        for element in self.script_elements:
            kind, text = element.get("type").lower(), element.text
            if text.startswith(NEXT_STREAM):
                stream.append(text)
            elif text and not any(word in kind for word in ("ld+json", "template", "html")):
                name = element.get("id")
                scripts.append(Script(name, unpacked(name, text)))
        quoted = [inner for script in scripts for inner in script.quoted()]
        return [*scripts, *self.attributes(), *quoted, *(Script("", row) for row in next_rows(stream))]

    def attributes(self) -> Iterator[Script]:
        starts = (value.start() for value in JSON_VALUE.finditer(self.source))
        before = (ATTRIBUTE_BEFORE.match(self.source[max(start - 60, 0) : start][::-1]) for start in starts)
        names = dict.fromkeys(name[1][::-1].lower() for name in before if name)
        for name in [name for name in names if name.isascii() and name[0].isalpha()][:MAX_ATTRIBUTE_NAMES]:
            for element in self.root.select(f"[{name}]")[:MAX_ATTRIBUTES]:
                if (text := element.get(name)).startswith(("{", "[")):
                    yield Script(name, text)

    def branches(self, word: str) -> list[Branch]:
        """Return every object of the trees that hold this word, each tree's outermost first."""
        if word not in self.known:
            found: list[Branch] = []
            for script in self.scripts:
                for name, value in script.values(word) if word in script.text else ():
                    found += branches_of(name, value, MAX_BRANCHES - len(found))
            self.known[word] = found
        return self.known[word]

    def leaves(self, word: str) -> Iterator[tuple[KeyPath, str | float | bool]]:
        """Yield the path and value of each string, number or truth value whose key holds this word."""
        wanted = word.lower()
        # The first letter may be of either case.
        for branch in self.branches(wanted[1:]):
            for key, value in branch.members.items():
                if isinstance(value, str | int | float) and wanted in key.lower():
                    yield (*branch.path, key), value


def branches_of(name: str, value: Any, limit: int) -> list[Branch]:
    """Return the objects in a value, breadth first. This runs over whole states, hence the bare types."""
    found = [Branch(value, (name,))] if type(value) is dict else []
    if type(value) is list:
        found.append(Branch({name: value}, ()))
    for branch in found:
        if len(found) > limit:
            break
        for key, member in branch.members.items():
            if type(member) is dict:
                found.append(Branch(member, (key,), branch))
            elif type(member) is list and member:
                add_listed(found, member, (key,), branch)
    return found[: max(limit, 0)]


def add_listed(found: list[Branch], members: list[Any], steps: KeyPath, parent: Branch) -> None:
    lists = [(members, steps)]
    for members, steps in lists:
        for index, member in enumerate(members):
            if type(member) is dict:
                found.append(Branch(member, (*steps, index), parent))
            elif type(member) is list:
                lists.append((member, steps))
