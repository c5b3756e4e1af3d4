"""The knowledge base as an OWL ontology: Pochansky's terms for pages, and schema.org's for products."""

from collections.abc import Iterator, Mapping

from rdflib import OWL, RDF, RDFS, XSD, Literal, URIRef
from sqlalchemy import Connection, select

from caes_spiders.page import Page
from caes_spiders.schema.pages import StoredPage
from caes_spiders.store import tables as t
from caes_spiders.store.dictionary import preferred_names
from caes_spiders.store.identities import products_at
from caes_spiders.store.ontology.menus import MenuItem, find_menu
from caes_spiders.store.ontology.subject_triples import entity_triples, offer_triples, thing_triples
from caes_spiders.store.ontology.syntax import CAES, Triple, named, stated
from caes_spiders.store.pages import read_html, read_pages
from caes_spiders.store.search_words import index_words
from caes_spiders.store.sources import Source, rank_sources
from caes_spiders.text.urls import page_key

DATATYPES = {
    "hasAddress": XSD.anyURI, "hasName": XSD.string, "hasPictures": XSD.anyURI, "hasWhiteList": XSD.boolean,
    "hasBlackList": XSD.boolean, "hasQuality": XSD.double, "hasPageType": XSD.string, "hasTopic": XSD.string,
    "isNeutral": XSD.boolean,
}  # fmt: skip


def ontology_triples(connection: Connection) -> Iterator[Triple]:
    yield URIRef("urn:caes:ontology"), RDF.type, OWL.Ontology
    yield from ((kind, RDF.type, OWL.Class) for kind in (CAES.Page, CAES.Resource))
    yield CAES.hasResource, RDF.type, OWL.ObjectProperty
    for name, datatype in DATATYPES.items():
        yield from ((CAES[name], RDF.type, OWL.DatatypeProperty), (CAES[name], RDFS.range, datatype))
    names = preferred_names(connection)
    for source in rank_sources(connection):
        yield from source_triples(source)
        if source.pages:
            yield from site_triples(connection, source, names)


def source_triples(source: Source) -> Iterator[Triple]:
    site = named("site", source.site)
    yield site, RDF.type, CAES.Resource
    yield from stated(site, {CAES.hasName: source.site, CAES.hasQuality: source.quality})
    yield from list_triples(site, source)


def list_triples(subject: URIRef, source: Source) -> Iterator[Triple]:
    return stated(
        subject, {CAES.hasWhiteList: source.list == "white", CAES.hasBlackList: source.list == "black"}
    )


def site_triples(
    connection: Connection, source: Source, names: Mapping[tuple[str, ...], str]
) -> Iterator[Triple]:
    """Yield a class for each item of the site's menu, and the site's pages as their instances."""
    of_site = t.pages.c.site == source.site
    latest = connection.execute(
        select(t.pages.c.id, t.pages.c.url).where(of_site).order_by(t.pages.c.fetched_at.desc()).limit(3)
    ).all()
    menu = max((find_menu(Page(read_html(connection, row.id), row.url)) for row in latest), key=len)

    def concept(label: str) -> str:
        return names.get(tuple(index_words(label)), label)

    def class_of(labels: tuple[str, ...]) -> URIRef:
        return named("class", source.site, *(concept(label).lower() for label in labels))

    for labels in dict.fromkeys(
        [(), *(item.labels[:depth] for item in menu for depth in range(1, len(item.labels) + 1))]
    ):
        label, parent = (concept(labels[-1]), class_of(labels[:-1])) if labels else (source.site, CAES.Page)
        yield from stated(class_of(labels), {RDF.type: OWL.Class, RDFS.label: label, RDFS.subClassOf: parent})
    keys = {page_key(item.url): item.labels for item in menu}
    for item in read_pages(connection, of_site):
        key = page_key(item.url)
        lists = connection.scalars(
            select(t.pages.c.key)
            .join(t.offers)
            .where(t.offers.c.product.in_(products_at(connection, [item.url])))
        )
        labels = next((keys[one] for one in (key, *lists) if one in keys), under_url(menu, item.url))
        yield named("page", key), RDF.type, class_of(labels)
        yield from page_triples(named("page", key), item, source)


def under_url(menu: list[MenuItem], url: str) -> tuple[str, ...]:
    """Return the menu item whose URL is the longest that this one continues."""
    above = (
        item
        for item in menu
        if item.url.rstrip("/").count("/") > 2
        and url.startswith((item.url.rstrip("/") + "/", item.url + "?"))
    )
    return max(above, key=lambda item: len(item.url), default=MenuItem((), "")).labels


def page_triples(page: URIRef, item: StoredPage, source: Source) -> Iterator[Triple]:
    yield from stated(page, {
        RDF.type: CAES.Page, CAES.hasAddress: Literal(item.url, datatype=XSD.anyURI),
        CAES.hasName: item.title,
        CAES.hasQuality: item.quality, CAES.hasResource: named("site", source.site),
        CAES.hasPageType: item.page_type, CAES.hasTopic: item.topic,
    })  # fmt: skip
    yield from list_triples(page, source)
    yield from ((page, CAES.hasPictures, Literal(url, datatype=XSD.anyURI)) for url in item.images)
    yield from offer_triples(page, item)
    yield from thing_triples(page, item)
    yield from entity_triples(page, item)
