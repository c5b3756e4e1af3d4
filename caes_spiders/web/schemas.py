"""What the routes share: checked values, and pages of results. Results have the types of `schema/`."""

from collections.abc import Sequence
from typing import Annotated, Any, Generic, TypeVar

from fastapi import Depends, Query
from pydantic import AfterValidator, BaseModel, ConfigDict, Field

from caes_spiders.schema.errors import CaesError
from caes_spiders.schema.plain import plain_value
from caes_spiders.teach.patterns.learning import MAX_EXAMPLES
from caes_spiders.text.urls import absolute_url
from caes_spiders.web.state import MAX_ID

MAX_COUNT = MAX_ADDRESSES = 10_000

Text = Annotated[str, Field(max_length=8000), AfterValidator(plain_value)]
Names = Annotated[list[Text], Field(max_length=200)] | Text
"""A list, or one text with commas between."""
Texts = Annotated[list[Text], Field(max_length=MAX_EXAMPLES)]
Count = Annotated[int, Field(ge=1, le=MAX_COUNT)]
Member = TypeVar("Member")


def checked_address(text: str) -> str:
    if not (text.strip().lower().startswith(("http://", "https://")) and absolute_url(None, text)):
        raise CaesError(f"{text[:100]!r} is not a web address. Give one that begins with http(s)://.")
    return text.strip()


class Body(BaseModel):
    model_config = ConfigDict(extra="forbid")


class Paged(BaseModel, Generic[Member]):
    results: list[Member]
    next_offset: int | None = Field(description="The `offset` of the next page; null on the last.")


class Window:
    """Which results to return. One more is fetched, to tell whether another page follows."""

    def __init__(
        self,
        limit: Annotated[int, Query(ge=1, le=200)] = 20,
        offset: Annotated[int, Query(ge=0, le=MAX_ID)] = 0,
    ) -> None:
        self.limit, self.offset = limit + 1, offset

    def page(self, results: Sequence[Any]) -> dict[str, Any]:
        size = self.limit - 1
        return {"results": results[:size], "next_offset": self.offset + size if len(results) > size else None}


Paging = Annotated[Window, Depends()]
