"""The one accessor for what a page declares. Each kind is read on first use, and once."""

from functools import cached_property
from typing import Any

from caes_spiders.page.declared.embedded_json import EmbeddedData
from caes_spiders.page.declared.literals import read_json
from caes_spiders.page.declared.marked_things import Thing, as_list, text_at, typed_things, types_of
from caes_spiders.page.declared.microdata import inline_things
from caes_spiders.page.declared.own_product import OwnObject, own_objects, title_words
from caes_spiders.page.element import Element
from caes_spiders.page.outline import Outline

HEAD_TAGS = ("title", "meta", "link", "script", "base")


class Declared:
    def __init__(self, outline: Outline, source: str, url: str | None) -> None:
        self.outline, self.root, self.source, self.url = outline, Element(outline.root), source, url

    @cached_property
    def heads(self) -> dict[str, list[Element]]:
        """The elements that speak to machines, by tag."""
        found: dict[str, list[Element]] = {tag: [] for tag in HEAD_TAGS}
        for raw in self.outline.unseen:
            if (tag := raw.tag) in found:
                found[tag].append(Element(raw))
        return found

    @cached_property
    def title(self) -> str:
        return " ".join("".join(element.text for element in self.heads["title"][:1]).split())

    @cached_property
    def all_meta(self) -> dict[str, list[str]]:
        """The contents of the meta tags, by lower-cased property or name."""
        found: dict[str, list[str]] = {}
        for element in self.heads["meta"]:
            written = element.raw.attributes
            name = written.get("property") or written.get("name") or written.get("itemprop")
            if name and (content := (written.get("content") or "").strip()):
                found.setdefault(name.lower(), []).append(content)
        return found

    @cached_property
    def meta(self) -> dict[str, str]:
        """The first content of each meta tag."""
        return {name: contents[0] for name, contents in self.all_meta.items()}

    @cached_property
    def links(self) -> dict[str, str]:
        """The first URL of each link tag, by lower-cased relation."""
        links = [link.raw.attributes for link in reversed(self.heads["link"])]
        return {(link.get("rel") or "").lower(): link.get("href") or "" for link in links}

    @cached_property
    def items(self) -> list[Thing]:
        """Every typed schema.org thing in JSON-LD's shape, nested ones too, outermost first."""
        scripts = (script.text for script in self.heads["script"] if "ld+json" in script.get("type").lower())
        linked = [thing for script in scripts for thing in typed_things(read_json(script))]
        return linked + inline_things(self.root, self.outline.attribute_names, len(self.source))

    @cached_property
    def items_by_type(self) -> dict[str, list[Thing]]:
        found: dict[str, list[Thing]] = {}
        for thing in self.items:
            for name in types_of(thing):
                found.setdefault(name, []).append(thing)
        return found

    @cached_property
    def items_by_id(self) -> dict[str, Thing]:
        """The fullest description of each thing, by its id and by that id's fragment."""
        named = sorted((thing for thing in self.items if isinstance(thing.get("@id"), str)), key=len)
        fragments = {fragment_of(thing["@id"]): thing for thing in named if "#" in thing["@id"]}
        return fragments | {thing["@id"]: thing for thing in named}

    def of_type(self, *types: str) -> list[Thing]:
        """Return the things that have any of these schema.org types."""
        things = (thing for name in types for thing in self.items_by_type.get(name, ()))
        return list({id(thing): thing for thing in things}.values())

    def parts(self, thing: Thing, name: str) -> list[Thing]:
        """Return the things that a property holds, or refers to."""
        return [part for part in map(self.resolved, as_list(thing.get(name))) if part is not None]

    def resolved(self, value: Any) -> Thing | None:
        if isinstance(value, str):
            return self.items_by_id.get(value)
        if not isinstance(value, dict):
            return None
        if "@id" not in value or value.keys() - {"@id", "@type", "url"}:
            return value
        reference = str(value["@id"])
        return self.items_by_id.get(reference) or self.items_by_id.get(fragment_of(reference), value)

    @cached_property
    def data(self) -> EmbeddedData:
        """The JSON in scripts and attributes."""
        return EmbeddedData(self.root, self.source, self.heads["script"])

    @cached_property
    def title_words(self) -> list[frozenset[str]]:
        """The words of each thing that the page calls itself."""
        headings = map(self.outline.text_of, self.outline.nodes_by_tag.get("h1", [])[:2])
        return title_words([self.title, self.meta.get("og:title", ""), *headings])

    @cached_property
    def own_objects(self) -> list[OwnObject]:
        """The objects of that data which stand for what the page is about, likeliest first."""
        return own_objects(self.data, self.title_words, self.url or self.links.get("canonical", ""))

    @property
    def own_product(self) -> OwnObject | None:
        """The first of those objects that has a name and a price. This reads the page's scripts."""
        return next((own for own in self.own_objects if own.name and own.is_priced), None)

    @property
    def holds_offer(self) -> bool:
        """Whether the markup or the data gives the page's own product with a price, whatever is shown."""
        products = self.of_type("Product", "ProductGroup")
        offers = self.of_type("Offer", "AggregateOffer") or [
            offer for product in products for offer in self.parts(product, "offers")
        ]
        is_priced = any(
            text_at(offer, "price", "lowPrice") or "priceSpecification" in offer for offer in offers
        )
        is_own = bool(products) and not self.of_type("ItemList")
        return (is_own and is_priced) or self.own_product is not None


def fragment_of(reference: str) -> str:
    return "#" + reference.partition("#")[2]
