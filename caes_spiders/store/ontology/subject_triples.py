"""What a page offers and mentions, in schema.org's terms."""

from collections.abc import Iterator

from rdflib import RDF, SDO, XSD, Literal, URIRef

from caes_spiders.fields.entities.named_entities import entity_key
from caes_spiders.offers.page_offers import page_offers
from caes_spiders.page.declared import as_list
from caes_spiders.schema.offer import Offer
from caes_spiders.schema.pages import StoredPage
from caes_spiders.schema.things import kinds
from caes_spiders.store.ontology.syntax import CAES, Triple, named, stated
from caes_spiders.text.urls import page_key

# A product that a page only mentions has no offer there, so it is a model.
ENTITY_CLASSES = {
    "person": SDO.Person,
    "organisation": SDO.Organization,
    "place": SDO.Place,
    "brand": SDO.Brand,
    "product": SDO.ProductModel,
}


def product_key(row: Offer) -> str:
    return page_key(row["url"]) + (row["variant"] or "")


def offer_triples(page: URIRef, item: StoredPage) -> Iterator[Triple]:
    for row in page_offers(item):
        key = product_key(row)
        product, offer = named("product", key), named("offer", page_key(item.url), key)
        yield from stated(product, {
            RDF.type: SDO.Product, SDO.name: row["name"], SDO.gtin: row["gtin"], SDO.mpn: row["mpn"],
            SDO.url: row["url"], SDO.subjectOf: page, SDO.offers: offer,
        })  # fmt: skip
        yield from stated(offer, {
            RDF.type: SDO.Offer, SDO.price: row["price"] and Literal(row["price"], datatype=XSD.decimal),
            SDO.priceCurrency: row["currency"],
            SDO.availability: row["availability"] and SDO[row["availability"]],
        })  # fmt: skip
        if row["brand"]:
            yield product, SDO.brand, (brand := named("brand", entity_key(row["brand"])))
            yield from stated(brand, {RDF.type: SDO.Brand, SDO.name: row["brand"]})
        for index, attribute in enumerate(() if row["listed"] else item.attributes):
            yield product, SDO.additionalProperty, (value := named("attribute", key, str(index)))
            yield from stated(value, {
                RDF.type: SDO.PropertyValue, SDO.name: attribute["name"], SDO.value: attribute["value"],
                SDO.propertyID: attribute.get("key"),
            })  # fmt: skip


def thing_triples(page: URIRef, item: StoredPage) -> Iterator[Triple]:
    """Yield the page's `thing`. A value for which schema.org has no plain property is in CaES's namespace."""
    if item.thing and (kind := kinds().get(item.thing["type"])):
        thing = named("thing", page_key(item.url))
        yield from stated(thing, {RDF.type: URIRef(f"{SDO}{kind.rdf_class}"), SDO.subjectOf: page})
        for name, schema in kind.schema["properties"].items():
            link = URIRef(f"{SDO}{schema['property']}") if "property" in schema else CAES[name]
            datatype = XSD.decimal if schema.get("format") == "decimal" else None
            yield from (
                (thing, link, Literal(one, datatype=datatype)) for one in as_list(item.thing.get(name))
            )


def entity_triples(page: URIRef, item: StoredPage) -> Iterator[Triple]:
    """Yield the entities. Each is one thing for all the pages that mention it."""
    offered = {row["name"]: named("product", product_key(row)) for row in page_offers(item)}
    for entity in item.entities:
        if entity["type"] == "product" and entity["name"] in offered:
            yield page, SDO.mentions, offered[entity["name"]]
        else:
            yield page, SDO.mentions, (thing := named(entity["type"], entity_key(entity["name"])))
            yield from stated(thing, {RDF.type: ENTITY_CLASSES[entity["type"]], SDO.name: entity["name"]})
