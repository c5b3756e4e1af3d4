"""The knowledge base as a file, written a page at a time."""

from pathlib import Path

from sqlalchemy import Connection

from caes_spiders.export.columns import Layout
from caes_spiders.export.drafts import replacing_text
from caes_spiders.export.files import format_of, write_feed
from caes_spiders.export.formats import FORMATS
from caes_spiders.store.lessons.fields import stored_field_names
from caes_spiders.store.ontology.owl import ontology_triples
from caes_spiders.store.ontology.syntax import RDF_WRITERS
from caes_spiders.store.pages import read_pages


def export(connection: Connection, target: str | Path) -> None:
    """Write every stored page, in the format that the name's ending asks for."""
    ending = format_of(target, [*(ending.lstrip(".") for ending in RDF_WRITERS), *FORMATS])
    if writer := RDF_WRITERS.get(f".{ending}"):
        with replacing_text(Path(target)) as file:
            writer(ontology_triples(connection), file)
    else:
        write_feed(read_pages(connection), target, Layout(asked=stored_field_names(connection)))
