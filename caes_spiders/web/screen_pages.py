"""A screen's place in a list whose length is known."""

from typing import Annotated, NamedTuple

from fastapi import Query

from caes_spiders.schema.inputs import MAX_ID

PAGE_SIZE = 24

Offset = Annotated[int, Query(ge=0, le=MAX_ID)]


class PageOf(NamedTuple):
    offset: int
    total: int
    size: int

    @classmethod
    def at(cls, offset: int, total: int, size: int = PAGE_SIZE) -> "PageOf":
        """Past the end, return the last page."""
        return cls(offset if offset < total else max(total - 1, 0) // size * size, total, size)

    @property
    def number(self) -> int:
        return self.offset // self.size + 1

    @property
    def pages(self) -> int:
        return -(-self.total // self.size)
