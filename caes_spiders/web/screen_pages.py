"""A screen's place in a list whose length is known."""

from collections.abc import Callable
from typing import Annotated, Any, NamedTuple, TypeVar

from fastapi import Query

from caes_spiders.schema.inputs import MAX_ID

PAGE_SIZE = 24

Offset = Annotated[int, Query(ge=0, le=MAX_ID)]
Row = TypeVar("Row")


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


def one_page(
    read: Callable[[int, int], tuple[list[Row], int, *tuple[Any, ...]]], offset: int, size: int = PAGE_SIZE
) -> tuple[list[Row], PageOf]:
    """Return a page of an operation that takes a limit and an offset, and gives its rows and their total."""
    rows, total, *_ = read(size, offset)
    page = PageOf.at(offset, total, size)
    return rows if page.offset == offset else read(size, page.offset)[0], page
