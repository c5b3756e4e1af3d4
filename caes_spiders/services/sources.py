"""The sources with their lists, and the dictionary of terms."""

from collections.abc import Mapping
from pathlib import Path
from typing import Literal, NamedTuple

from caes_spiders.schema.errors import about
from caes_spiders.schema.inputs import Text, Texts
from caes_spiders.services.workspace import Workspace
from caes_spiders.store import dictionary
from caes_spiders.store.lessons import check_topic
from caes_spiders.store.ontology import shared_lists
from caes_spiders.store.ontology.shared_lists import SOURCES_IMPORTED as SOURCES_IMPORTED
from caes_spiders.store.sources import LISTS as LISTS
from caes_spiders.store.sources import Source, list_site, rank_sources

Listing = Literal["white", "black", "neutral"] | None


class Entry(NamedTuple):
    site: str
    list: Listing


def ranked(caes: Workspace, topic: Text | None = None) -> list[Source]:
    """Sites by the quality of their pages, with the list that each is on."""
    return caes.read(rank_sources, caes.read(check_topic, topic))


def put(caes: Workspace, site: Text, list: Listing) -> Entry:
    """Put a host and those under it on a list or, with null, leave it to its record."""
    with about("site"):
        return Entry(put_all(caes, {site: list})[0], list)


def put_all(caes: Workspace, listings: Mapping[str, str | None]) -> list[str]:
    """Store every entry or none, and return their hosts."""
    with caes.database.write() as connection:
        return [list_site(connection, site, listing) for site, listing in listings.items()]


def export(caes: Workspace, file: str) -> int:
    """The lists of sources as RDF."""
    return caes.read(shared_lists.export_sources, Path(file))


def import_(caes: Workspace, file: Path) -> dict[str, int]:
    """Add another user's lists. Your own entries win. Counts the sites `listed`, `removed` and `kept`."""
    return caes.write(shared_lists.import_sources, file)


def terms(caes: Workspace) -> dict[str, list[str]]:
    """The dictionary: each concept's other terms."""
    return caes.read(dictionary.read_dictionary)


def set_terms(caes: Workspace, name: Text, terms: Texts, *, adds: bool = False) -> dict[str, list[str]]:
    """Give a concept its other terms or, with none, remove it. Returns the dictionary."""
    with about("terms"):
        caes.write(dictionary.add_terms if adds else dictionary.set_concept, name, terms)
    return caes.read(dictionary.read_dictionary)


def export_terms(caes: Workspace, file: str) -> None:
    """The dictionary as SKOS."""
    caes.read(shared_lists.export_dictionary, Path(file))


def import_terms(caes: Workspace, file: Path) -> int:
    """Add the concepts of a SKOS file, and count them."""
    return caes.write(shared_lists.import_dictionary, file)
