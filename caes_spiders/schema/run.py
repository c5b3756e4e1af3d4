"""A run of the crawler, as commands and the API give it."""

from typing import Any, Literal

from typing_extensions import TypedDict

from caes_spiders.schema.coverage import Coverage

Status = Literal["queued", "running", "finished", "failed", "cancelled", "interrupted"]

# The reasons of the drops which say that a page is gone, and of those which say that it could not be read.
GONE = ("not_found", "soft_404")
FAILED = (
    "dns", "connection", "tls", "timeout", "blocked", "rate_limited", "http_error", "redirect_loop",
    "bad_response", "empty", "consent_wall", "needs_javascript", "render_failed", "error", "outage",
    "login_wall",
)  # fmt: skip


class Run(TypedDict):
    id: int
    query: str
    arguments: dict[str, Any]
    status: Status
    failure: str | None
    incomplete: list[str]
    """Why a finished run may have missed pages, in words for people. Empty where it is complete."""
    coverage: Coverage | None
    """Only a crawl of whole sites has one."""
    found: int
    kept: int
    dropped: dict[str, int]
    started_at: str
    ended_at: str | None


def outcome(run: Run) -> str:
    """Return the status as people read it. Programs that poll for "finished" keep getting that."""
    return "incomplete" if run["status"] == "finished" and run["incomplete"] else run["status"]


class DroppedPage(TypedDict):
    url: str
    reason: str
    detail: str
