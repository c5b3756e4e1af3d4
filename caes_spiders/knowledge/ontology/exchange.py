"""Lists of sources, and the dictionary in SKOS, as files for exchange between users."""

from collections.abc import Iterable, Iterator
from pathlib import Path

from rdflib import RDF, SKOS, Literal
from sqlalchemy import Connection

from caes_spiders.errors import CaesError
from caes_spiders.feeds.drafts import replacing_text
from caes_spiders.knowledge.dictionary import read_dictionary, set_concept
from caes_spiders.knowledge.ontology.model import source_triples
from caes_spiders.knowledge.ontology.syntax import CAES, RDF_WRITERS, Triple, named, read_graph
from caes_spiders.knowledge.sources import list_site, rank_sources
from caes_spiders.page.urls import site_named

IMPORTED = "imported from "


def write_triples(triples: Iterable[Triple], path: Path) -> None:
    if (writer := RDF_WRITERS.get(path.suffix.lower())) is None:
        raise CaesError(f"Cannot write {path.name}: end it in {', '.join(RDF_WRITERS)}.")
    with replacing_text(path) as file:
        writer(triples, file)


def export_sources(connection: Connection, path: Path) -> int:
    """Write the sites on the white and black lists. Return their number."""
    listed = [source for source in rank_sources(connection) if source.list in ("white", "black")]
    write_triples((triple for source in listed for triple in source_triples(source)), path)
    return len(listed)


def import_sources(connection: Connection, path: Path) -> tuple[int, int]:
    """Return how many of a file's sites were listed, and how many kept the user's own entry."""
    graph, entries = read_graph(path), dict[str, str]()
    for subject in graph.subjects(RDF.type, CAES.Resource):
        lists = [
            name
            for name, link in (("white", CAES.hasWhiteList), ("black", CAES.hasBlackList))
            if str(graph.value(subject, link)).lower() == "true"
        ]
        site = site_named(str(graph.value(subject, CAES.hasName) or subject))
        if len(lists) > 1:
            raise CaesError(f"{path} has {site} on both lists.")
        entries |= dict.fromkeys([site] * len(lists), "".join(lists))
    if not entries:
        raise CaesError(f"{path} lists no sources. It should be a file from `caes sources export`.")
    own = {
        source.site
        for source in rank_sources(connection)
        if source.own and not (source.reason or "").startswith(IMPORTED)
    }
    for site in entries.keys() - own:
        list_site(connection, site, entries[site], IMPORTED + path.name)
    return len(entries.keys() - own), len(entries.keys() & own)


def dictionary_triples(connection: Connection) -> Iterator[Triple]:
    for name, terms in read_dictionary(connection).items():
        concept = named("concept", name)
        yield from ((concept, RDF.type, SKOS.Concept), (concept, SKOS.prefLabel, Literal(name)))
        yield from ((concept, SKOS.altLabel, Literal(term)) for term in terms)


def import_dictionary(connection: Connection, path: Path) -> int:
    """Add a SKOS file's concepts, in place of those with the same names. Return their number."""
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
        set_concept(connection, str(preferred[0]), [*map(str, preferred[1:]), *others])
    return len(subjects)
