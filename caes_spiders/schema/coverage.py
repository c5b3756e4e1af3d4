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


def joined(parts: list[Coverage]) -> Coverage | None:
    """Return the coverage of several crawls of different sites. If any is of a shop, only products count."""
    counted = [part for part in parts if part["unit"] == "products"] or parts
    passed_over: dict[str, PassedOver] = {}
    for one in (one for part in parts for one in part["passed_over"]):
        passed_over.setdefault(one["reason"], one | {"count": 0})["count"] += one["count"]
    found, expected = sum(part["found"] for part in counted), sum(part["expected"] for part in counted)
    if not parts:
        return None
    return Coverage(
        unit=counted[0]["unit"], found=found, expected=expected, passed_over=list(passed_over.values())
    )


def coverage_in_words(coverage: Coverage) -> str:
    found, expected = coverage["found"], coverage["expected"]
    return f"{found:,} of {'about ' * (found != expected)}{expected:,} {coverage['unit']}"
