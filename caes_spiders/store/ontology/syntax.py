"""RDF files. Triples are written as they come, since rdflib's own writers need the whole graph in memory."""

import json
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from typing import Any, TextIO, TypeAlias
from urllib.parse import quote
from xml.sax.saxutils import escape, quoteattr

from rdflib import RDF, Graph, Literal, Namespace, URIRef

from caes_spiders.schema.errors import CaesError
from caes_spiders.text.user_files import read_text

Triple: TypeAlias = tuple[URIRef, URIRef, URIRef | Literal]

CAES = Namespace("urn:caes:ontology#")
RDF_FORMATS = {".ttl": "turtle", ".nt": "nt", ".rdf": "xml", ".owl": "xml", ".jsonld": "json-ld"}


def named(kind: str, *names: str) -> URIRef:
    return URIRef(f"urn:caes:{kind}:{'/'.join(quote(name, safe='') for name in names)}")


def write_turtle(triples: Iterable[Triple], file: TextIO) -> None:
    file.writelines(
        f"{subject.n3()} {predicate.n3()} {value.n3()} .\n" for subject, predicate, value in triples
    )


def write_xml(triples: Iterable[Triple], file: TextIO) -> None:
    file.write(f'<?xml version="1.0" encoding="utf-8"?>\n<rdf:RDF xmlns:rdf="{RDF}">\n')
    for subject, predicate, value in triples:
        split = max(predicate.rfind("#"), predicate.rfind("/")) + 1
        tag = f'p:{predicate[split:]} xmlns:p="{predicate[:split]}"'
        if isinstance(value, URIRef):
            statement = f"<{tag} rdf:resource={quoteattr(value)}/>"
        else:
            datatype = f' rdf:datatype="{value.datatype}"' if value.datatype else ""
            statement = f"<{tag}{datatype}>{escape(str(value), {chr(13): '&#13;'})}</p:{predicate[split:]}>"
        file.write(f"<rdf:Description rdf:about={quoteattr(subject)}>{statement}</rdf:Description>\n")
    file.write("</rdf:RDF>\n")


def write_json_ld(triples: Iterable[Triple], file: TextIO) -> None:
    file.write("[")
    for index, (subject, predicate, value) in enumerate(triples):
        node = (
            {"@id": value}
            if isinstance(value, URIRef)
            else {"@value": str(value)} | ({"@type": value.datatype} if value.datatype else {})
        )
        file.write(
            "," * bool(index) + "\n" + json.dumps({"@id": subject, predicate: node}, ensure_ascii=False)
        )
    file.write("\n]\n")


RDF_WRITERS = {".ttl": write_turtle, ".rdf": write_xml, ".owl": write_xml, ".jsonld": write_json_ld}


def read_graph(path: Path) -> Graph:
    """Return a file's triples. Nothing that it refers to is fetched."""
    if (syntax := RDF_FORMATS.get(path.suffix.lower())) is None:
        raise CaesError(f"Cannot read {path.name}: an RDF file ends in {', '.join(RDF_FORMATS)}.")
    source = read_text(path).lstrip()
    try:
        if syntax == "json-ld":
            json.loads(source, object_hook=refuse_remote_context)
        return Graph().parse(data=source, format=syntax)
    except Exception as error:  # Each of rdflib's parsers has errors of its own.
        raise CaesError(f"{path} is not valid {syntax}: {' '.join(str(error).split())[:200]}") from error


def refuse_remote_context(node: dict[str, Any]) -> dict[str, Any]:
    context = node.get("@context", {})
    if "@import" in node or not all(
        isinstance(part, dict | None) for part in (context if isinstance(context, list) else [context])
    ):
        raise ValueError("its @context would have to be fetched; write it into the file")
    return node


def stated(subject: URIRef, values: Mapping[URIRef, Any]) -> Iterator[Triple]:
    return (
        (subject, name, value if isinstance(value, URIRef | Literal) else Literal(value))
        for name, value in values.items()
        if value is not None
    )
