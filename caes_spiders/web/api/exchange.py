"""Export and import of the sources, the dictionary and the knowledge base. An import's body is the file."""

from typing import Literal

from fastapi import APIRouter
from fastapi.responses import FileResponse

from caes_spiders.store.export import export
from caes_spiders.store.importing import import_pages
from caes_spiders.store.ontology import exchange
from caes_spiders.web.files import FILE_BODY, RawBody, download, import_upload
from caes_spiders.web.state import Reader, Stored

router = APIRouter()

RdfFormat = Literal["ttl", "rdf", "jsonld"]
ExportFormat = Literal["jsonl", "json", "csv", "xlsx", "parquet", "xml", "ttl", "rdf", "jsonld"]


@router.get("/sources/export", response_class=FileResponse)
def export_sources(connection: Reader, format: RdfFormat = "ttl") -> FileResponse:
    """The lists of sources as RDF."""
    return download(f"sources.{format}", lambda path: exchange.export_sources(connection, path))


@router.post("/sources/import", openapi_extra=FILE_BODY)
def import_sources(content: RawBody, database: Stored, format: RdfFormat = "ttl") -> dict[str, int]:
    """Add another user's lists. Your own entries win. Counts the sites `listed`, `removed` and `kept`."""
    return import_upload(database, f"sources.{format}", content, exchange.import_sources)


@router.get("/terms/export", response_class=FileResponse)
def export_terms(connection: Reader, format: RdfFormat = "ttl") -> FileResponse:
    """The dictionary as SKOS."""
    return download(f"terms.{format}", lambda path: exchange.export_dictionary(connection, path))


@router.post("/terms/import", openapi_extra=FILE_BODY)
def import_terms(content: RawBody, database: Stored, format: RdfFormat = "ttl") -> dict[str, int]:
    """Add the concepts of a SKOS file. Counts those `imported`."""
    return {"imported": import_upload(database, f"terms.{format}", content, exchange.import_dictionary)}


@router.get("/export", response_class=FileResponse)
def export_pages(connection: Reader, format: ExportFormat = "jsonl") -> FileResponse:
    """Every stored page, as JSON, a spreadsheet or an ontology."""
    return download(f"caes.{format}", lambda path: export(connection, path))


@router.post("/import", openapi_extra=FILE_BODY)
def import_export(
    content: RawBody, database: Stored, format: Literal["jsonl", "json"] = "jsonl"
) -> dict[str, int]:
    """Store the pages of an export as one run. Counts those `imported`, and those `kept` as no older."""
    return import_upload(database, f"caes.{format}", content, import_pages)
