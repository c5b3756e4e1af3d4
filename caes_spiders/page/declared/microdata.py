"""Microdata and RDFa: the things that attributes of the page's own elements describe."""

from collections.abc import Set
from typing import NamedTuple

from caes_spiders.page.declared.marked_things import MAX_TEXT_LENGTH, Thing, property_name
from caes_spiders.page.element import Element


class Syntax(NamedTuple):
    """The attributes that open a thing, give its type and its id, and name a property; and where to look."""

    scope: str
    type: str
    ids: tuple[str, ...]
    name: str
    selector: str


MICRODATA = Syntax("itemscope", "itemtype", ("itemid",), "itemprop", "[itemscope], [itemtype], [itemprop]")
RDFA = Syntax("typeof", "typeof", ("about", "resource"), "property", "[typeof], [property], [typeof] [rel]")
VALUE_ATTRIBUTES = ("content", "datetime", "src", "resource")
VALUE_TAGS = ("data", "meter", "input")
# A link stands for its text under these properties, and for its URL under any other.
NAMING_PROPERTIES = ("name", "brand", "author", "manufacturer", "seller")
MAX_NAMES, MAX_REFERENCES = 5, 50
# Nested properties would cost their square. All of them may read the page's text this many times.
MAX_READINGS = 4


def inline_things(root: Element, attribute_names: Set[str], length: int) -> list[Thing]:
    used = [syntax for syntax in (MICRODATA, RDFA) if syntax.type in attribute_names]
    return [thing for syntax in used for thing in InlineReader(root, syntax, length).read()]


class InlineReader:
    def __init__(self, root: Element, syntax: Syntax, length: int) -> None:
        self.root, self.syntax = root, syntax
        self.unread = MAX_READINGS * length
        self.things: dict[Element, Thing] = {}
        self.owners: dict[int, Thing | None] = {}
        """The thing to which an element's children belong, by the parser's id for the element."""
        self.relations: dict[Element, str] = {}

    def read(self) -> list[Thing]:
        elements = self.root.select(self.syntax.selector)
        for element in elements:
            attributes = element.raw.attributes
            if self.syntax.scope in attributes or attributes.get(self.syntax.type):
                self.things[element] = self.owners[element.raw.mem_id] = self.opened(element.attributes)
            if self.syntax is RDFA and element.get("rel"):
                self.relations[element] = element.get("rel")
        for element in elements:
            if (names := self.names_of(element)) and (owner := self.owner_of(element)) is not None:
                self.add(owner, element, names)
        referring = [element for element in self.things if element.get("itemref")]
        for element in referring[:MAX_REFERENCES]:
            self.add_referred(element)
        return list(self.things.values())

    def opened(self, attributes: dict[str, str]) -> Thing:
        thing: Thing = {"@type": attributes.get(self.syntax.type, "").split()}
        if reference := next(filter(None, map(attributes.get, self.syntax.ids)), None):
            thing["@id"] = reference
        return thing

    def names_of(self, element: Element) -> str:
        """Return the properties that an element gives. An RDFa `rel` with no value passes to its child."""
        if names := element.get(self.syntax.name):
            return names
        if not self.relations:
            return ""
        if element in self.relations:
            has_value = element in self.things or any(map(element.get, ("href", "src", "resource")))
            return self.relations[element] if has_value else ""
        parent = element.parent
        return self.relations.get(parent, "") if element in self.things and parent else ""

    def owner_of(self, element: Element) -> Thing | None:
        """Return the thing that the nearest ancestor opens."""
        passed, above = [], element.raw.parent
        while above is not None and above.mem_id not in self.owners:
            passed.append(above.mem_id)
            above = above.parent
        owner = None if above is None else self.owners[above.mem_id]
        self.owners.update(dict.fromkeys(passed, owner))
        return owner

    def add(self, owner: Thing, element: Element, names: str) -> None:
        for name in map(property_name, names.split()[:MAX_NAMES]):
            if not name.startswith("@"):
                owner.setdefault(name, []).append(self.things.get(element) or self.value(element, name))

    def add_referred(self, element: Element) -> None:
        """Give a thing the properties that stand elsewhere, under the ids in its `itemref`."""
        owner = self.things[element]
        for name in element.get("itemref").split()[:MAX_NAMES]:
            quoted = name.replace("\\", "\\\\").replace('"', '\\"')
            for target in self.root.select(f'[id="{quoted}"]')[:1]:
                outer = self.owner_of(target)
                for member in dict.fromkeys([target, *target.select("[itemprop]")]):
                    if member != element and outer is not owner and self.owner_of(member) is outer:
                        self.add(owner, member, member.get("itemprop"))

    def value(self, element: Element, name: str) -> str:
        attributes = [*VALUE_ATTRIBUTES]
        if element.tag in VALUE_TAGS:
            attributes.append("value")
        if element.tag != "a" or name not in NAMING_PROPERTIES:
            attributes.append("href")
        if stated := next(filter(None, map(element.get, attributes)), None):
            return stated
        text = element.text if self.unread > 0 else ""
        self.unread -= len(text)
        return text.strip()[:MAX_TEXT_LENGTH]
