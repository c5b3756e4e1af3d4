"""How much of a whole site a run found, beside what the site claimed."""

from typing import Literal

from typing_extensions import TypedDict


class PassedOver(TypedDict):
    """URLs that were met and not fetched."""

    reason: str
    count: int
    example: str


class Coverage(TypedDict):
    unit: Literal["products", "pages"]
    found: int
    expected: int
    """What was found, with what was lost, what is still to come, and what lists claim beyond that."""
    passed_over: list[PassedOver]
    """Empty until the run has ended."""


# Why URLs are passed over.
REASONS = {
    "view": "other views of a list or a product",
    "duplicate": "other URLs of a product",
    "unlikely": "unlikely to give wanted pages",
    "account": "carts and accounts",
    "action": "links that would do something",
    "endless": "steps of a chain that gave nothing new",
    "excluded": "excluded by the crawl's options",
}


def coverage_in_words(coverage: Coverage) -> str:
    found, expected = coverage["found"], coverage["expected"]
    return f"{found:,} of {'about ' * (found != expected)}{expected:,} {coverage['unit']}"
