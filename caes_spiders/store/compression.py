"""HTML and results are compressed with Zstandard, against a dictionary for each template.

A dictionary is the HTML and the result of the template's first page. It needs no training, and is no extra
cost to a site of one page, as that page then takes a few bytes.
"""

from collections.abc import Collection
from functools import lru_cache
from typing import Any

import zstandard
from sqlalchemy import ColumnElement, Connection, Table, delete, exists, select

from caes_spiders.store import tables as t
from caes_spiders.store.bulk import in_batches

# Level 9 would save 2% more, in nearly twice the time.
LEVEL = 6
KEPT_DICTIONARIES = 32
unpacked_dictionary = lru_cache(maxsize=8)(zstandard.decompress)


def as_dictionary(content: bytes) -> zstandard.ZstdCompressionDict | None:
    return zstandard.ZstdCompressionDict(content, zstandard.DICT_TYPE_RAWCONTENT) if content else None


def dictionary_of(table: Table) -> ColumnElement[Any]:
    """Return the column to select beside a row's packed bytes, for `unpack`."""
    own = t.dictionaries.c.id == table.c.dictionary_id
    return select(t.dictionaries.c.packed).where(own).scalar_subquery().label("dictionary")


def unpack(packed: bytes, dictionary: bytes | None) -> bytes:
    shared = unpacked_dictionary(dictionary) if dictionary else b""
    if not packed.startswith(zstandard.FRAME_HEADER):
        start, end = map(int, packed.split())
        return shared[start:end]
    return zstandard.ZstdDecompressor(as_dictionary(shared)).decompress(packed)


class Packer:
    """Compresses the pages of one transaction. Preparing a dictionary takes longer than using it."""

    def __init__(self, connection: Connection) -> None:
        self.connection = connection
        self.contents: dict[int | None, bytes] = {}
        self.compressors: dict[int | None, zstandard.ZstdCompressor] = {}

    def pack(self, content: bytes, dictionary_id: int | None) -> bytes:
        """Return a Zstandard frame or, for what the dictionary was made from, its start and end there."""
        shared = self.content(dictionary_id)
        for start in (0, len(shared) - len(content)):
            if start >= 0 and shared.startswith(content, start):
                return b"%d %d" % (start, start + len(content))
        return self.compressor(dictionary_id).compress(content)

    def content(self, dictionary_id: int | None) -> bytes:
        if dictionary_id is not None and dictionary_id not in self.contents:
            packed = self.connection.scalar(select(t.dictionaries.c.packed).filter_by(id=dictionary_id))
            self.keep(dictionary_id, unpacked_dictionary(packed) if packed else b"")
        return self.contents.get(dictionary_id, b"")

    def keep(self, dictionary_id: int, content: bytes) -> None:
        if len(self.contents) >= KEPT_DICTIONARIES:
            del self.contents[next(iter(self.contents))]
        self.contents[dictionary_id] = content

    def compressor(self, dictionary_id: int | None) -> zstandard.ZstdCompressor:
        """Only the last one is kept, as each takes megabytes. A crawl stores its pages by dictionary."""
        if dictionary_id not in self.compressors:
            shared = as_dictionary(self.content(dictionary_id))
            # With a checksum, what is read against the wrong dictionary is an error and not another text.
            self.compressors = {dictionary_id: zstandard.ZstdCompressor(LEVEL, shared, write_checksum=True)}
        return self.compressors[dictionary_id]

    def add_dictionary(self, content: bytes, **source: object) -> int:
        added = t.dictionaries.insert().returning(t.dictionaries.c.id)
        new_id: int = self.connection.execute(
            added, source | {"packed": self.pack(content, None)}
        ).scalar_one()
        self.keep(new_id, content)
        return new_id


def dictionaries_for(connection: Connection, templates: Collection[str]) -> dict[str, int]:
    """Return the ids of these templates' dictionaries, which no other transaction can then delete."""
    own = t.dictionaries.c
    found = select(own.template, own.id).where(own.template.in_(templates), own.page_id.is_not(None))
    return {
        row.template: row.id for row in connection.execute(found.with_for_update(read=True, key_share=True))
    }


def forget_dictionaries(connection: Connection, page_ids: Collection[int] | None = None) -> None:
    """Delete the dictionaries that nothing uses, of those made from these pages or of all."""
    own = t.dictionaries.c
    unused = [~exists().where(user.c.dictionary_id == own.id) for user in (t.page_sources, t.results)]
    found = select(own.id).where(*unused, *([] if page_ids is None else [own.page_id.in_(page_ids)]))
    # Checked again once they are locked, as a crawl may have just stored a page with one.
    for batch in in_batches(connection.scalars(found.with_for_update(skip_locked=True)).all()):
        connection.execute(delete(t.dictionaries).where(own.id.in_(batch), *unused))
