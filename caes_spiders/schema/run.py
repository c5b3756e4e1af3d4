"""A run of the crawler, as commands and the API give it."""

from typing import Any, Literal

from typing_extensions import TypedDict

Status = Literal["queued", "running", "finished", "failed", "cancelled", "interrupted"]


class Run(TypedDict):
    id: int
    query: str
    arguments: dict[str, Any]
    status: Status
    failure: str | None
    found: int
    kept: int
    dropped: dict[str, int]
    started_at: str
    ended_at: str | None


class DroppedPage(TypedDict):
    url: str
    reason: str
    detail: str
