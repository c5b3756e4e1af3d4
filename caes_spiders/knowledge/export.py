"""The knowledge base as a file, written a page at a time."""

import csv
import json
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TextIO

from sqlalchemy import Connection

from caes_spiders.errors import CaesError
from caes_spiders.feeds.rows import COLUMNS, flat_rows
from caes_spiders.knowledge.pages import read_pages
from caes_spiders.schema.pages import values_of
from caes_spiders.schema.result import Result


def write_csv(items: Iterable[Result], file: TextIO) -> None:
    file.write("\ufeff")  # Without it, Excel takes the file for another encoding.
    writer = csv.writer(file)
    writer.writerow(COLUMNS)
    writer.writerows(row for item in items for row in flat_rows(item))


def write_json_lines(items: Iterable[Result], file: TextIO) -> None:
    file.writelines(json.dumps(values_of(item), ensure_ascii=False) + "\n" for item in items)


def write_json(items: Iterable[Result], file: TextIO) -> None:
    file.write("[")
    file.writelines(
        "," * bool(index) + "\n" + json.dumps(values_of(item), ensure_ascii=False)
        for index, item in enumerate(items)
    )
    file.write("\n]\n")


ITEM_WRITERS = {".csv": write_csv, ".jsonl": write_json_lines, ".json": write_json}


@contextmanager
def replacing(path: Path) -> Iterator[TextIO]:
    """Yield a file that takes the path's place only once it is whole."""
    draft = path.with_name(f".{path.name}.part")
    try:
        with draft.open("w", encoding="utf-8", newline="") as file:
            yield file
        draft.replace(path)
    except OSError as error:
        raise CaesError(f"Cannot write {path}: {error.strerror}.") from error
    finally:
        if draft.is_file():
            draft.unlink()


def write_items(items: Iterable[Result], path: Path) -> None:
    if (writer := ITEM_WRITERS.get(path.suffix.lower())) is None:
        raise CaesError(f"Cannot write {path.name}: end it in {', '.join(ITEM_WRITERS)}.")
    with replacing(path) as file:
        writer(items, file)


def export(connection: Connection, path: Path) -> None:
    """Write every stored page, in the format that the file's ending names."""
    from caes_spiders.knowledge.ontology.model import ontology_triples
    from caes_spiders.knowledge.ontology.syntax import RDF_WRITERS

    ending = path.suffix.lower()
    if ending not in ITEM_WRITERS and ending not in RDF_WRITERS:
        raise CaesError(
            f"Cannot export to {path.name}: end it in {', '.join([*RDF_WRITERS, *ITEM_WRITERS])}."
        )
    with replacing(path) as file:
        if ending in RDF_WRITERS:
            RDF_WRITERS[ending](ontology_triples(connection), file)
        else:
            ITEM_WRITERS[ending](read_pages(connection), file)
