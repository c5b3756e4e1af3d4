"""Lists of sources, and the dictionary in SKOS, as files for exchange between users."""

from collections.abc import Iterable, Iterator
from pathlib import Path

from rdflib import OWL, RDF, SKOS, Graph, Literal
from rdflib.term import Node
from sqlalchemy import Connection

from caes_spiders.export.drafts import replacing_text
from caes_spiders.schema.errors import CaesError
from caes_spiders.store.dictionary import add_terms, all_concepts, set_concept
from caes_spiders.store.ontology.owl import source_triples
from caes_spiders.store.ontology.syntax import CAES, RDF_WRITERS, Triple, named, read_graph
from caes_spiders.store.sources import list_site, own_entries, rank_sources
from caes_spiders.text.urls import host_named

IMPORTED = "imported from "
SOURCES_IMPORTED = "Sites listed: {listed}. Entries removed: {removed}. Your own entries kept: {kept}."
# What each flag of a site says. `None` is an entry that was removed.
FLAGS = {
    CAES.hasWhiteList: "white",
    CAES.hasBlackList: "black",
    CAES.isNeutral: "neutral",
    OWL.deprecated: None,
}
SOURCE_LIST = (named("list", "sources"), RDF.type, CAES.SourceList)
TRUE = Literal(True)


def write_triples(triples: Iterable[Triple], path: Path) -> None:
    if (writer := RDF_WRITERS.get(path.suffix.lower())) is None:
        raise CaesError(f"Cannot write {path.name}: end it in {', '.join(RDF_WRITERS)}.")
    with replacing_text(path) as file:
        writer(triples, file)


def export_sources(connection: Connection, path: Path) -> int:
    """Write the sites on the lists, and those whose entry was removed. Return the number on the lists."""
    listed = {source.site: source for source in rank_sources(connection) if source.list}
    triples: list[Triple] = [SOURCE_LIST]
    for site, source in listed.items():
        triples += source_triples(source)
        if source.list == "neutral":
            triples.append((named("site", site), CAES.isNeutral, TRUE))
    for site in sorted(own_entries(connection).keys() - listed.keys()):
        facts = (RDF.type, CAES.Resource), (CAES.hasName, Literal(site)), (OWL.deprecated, TRUE)
        triples += [(named("site", site), link, value) for link, value in facts]
    write_triples(triples, path)
    return len(listed)


def import_sources(connection: Connection, path: Path) -> dict[str, int]:
    """Return how many sites were `listed`, how many `removed`, and how many `kept` the user's own entry."""
    entries, counts = own_entries(connection), {"listed": 0, "removed": 0, "kept": 0}
    for site, listing in listings_in(path).items():
        known, reason = entries.get(site, (None, ""))
        if known and not reason.startswith(IMPORTED):
            counts["kept"] += 1
        elif listing or known:
            list_site(connection, site, listing, IMPORTED + path.name)
            counts["listed" if listing else "removed"] += 1
    return counts


def listings_in(path: Path) -> dict[str, str | None]:
    graph, listings = read_graph(path), dict[str, str | None]()
    for subject in graph.subjects(RDF.type, CAES.Resource):
        for listing in (listing for flag, listing in FLAGS.items() if is_set(graph, subject, flag)):
            name = str(graph.value(subject, CAES.hasName) or subject)
            site = host_named(name) if listing else name
            if listings.setdefault(site, listing) != listing:
                raise CaesError(f"{path} has {site} on two lists.")
    if not (listings or SOURCE_LIST in graph or (None, RDF.type, CAES.Resource) in graph):
        raise CaesError(f"{path} lists no sources. It should be a file from `caes sources export`.")
    return listings


def is_set(graph: Graph, subject: Node, flag: Node) -> bool:
    return str(graph.value(subject, flag)).lower() == "true"


def export_dictionary(connection: Connection, path: Path) -> None:
    write_triples(dictionary_triples(connection), path)


def dictionary_triples(connection: Connection) -> Iterator[Triple]:
    """A concept that the user removed is deprecated, and has no other terms."""
    for name, terms in all_concepts(connection).items():
        concept = named("concept", name)
        yield from ((concept, RDF.type, SKOS.Concept), (concept, SKOS.prefLabel, Literal(name)))
        yield from [(concept, SKOS.altLabel, Literal(term)) for term in terms] or [
            (concept, OWL.deprecated, TRUE)
        ]


def import_dictionary(connection: Connection, path: Path) -> int:
    """Add a SKOS file's terms to the dictionary, and remove the concepts that it deprecates. Count them."""
    graph = read_graph(path)
    subjects = set(graph.subjects(SKOS.prefLabel))
    if not subjects:
        raise CaesError(f"{path} has no SKOS concept with a prefLabel.")
    for subject in subjects:
        preferred = sorted(
            graph.objects(subject, SKOS.prefLabel),
            key=lambda label: (getattr(label, "language", None) not in (None, "en"), str(label)),
        )
        others = sorted(
            str(label) for link in (SKOS.altLabel, SKOS.hiddenLabel) for label in graph.objects(subject, link)
        )
        if is_set(graph, subject, OWL.deprecated):
            set_concept(connection, str(preferred[0]), ())
        else:
            add_terms(connection, str(preferred[0]), [*map(str, preferred[1:]), *others])
    return len(subjects)
