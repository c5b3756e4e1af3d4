"""What a series of runs knows, which its next run is compared with."""

from dataclasses import dataclass, field
from typing import Literal

from typing_extensions import TypedDict


class Sighting(TypedDict):
    """What is compared of an offer. A watched page's text has one too, with its title as the name."""

    key: str
    identity: list[str]
    """Its variant, condition and seller."""
    name: str
    variant: str | None
    code: str | None
    site: str
    url: str
    page_url: str
    price: str | None
    currency: str | None
    availability: str | None
    doubtful: list[str]
    """Those of `price` and `availability` that the extractor is not sure of."""
    lowest: str | None
    """The lowest price that the series has seen, in this currency."""
    seen_at: str


@dataclass
class Known:
    """A product, or a page whose text is watched, as it was last seen."""

    offers: list[Sighting] = field(default_factory=list)
    """Those of its own page, the selected variant first."""
    record: Sighting | None = None
    lists: dict[str, str] = field(default_factory=dict)
    """The title of each list that showed it, by URL."""
    passages: list[str] | None = None
    """A watched page's text. None for a product."""
    volatile: list[str] = field(default_factory=list)
    """The places in that text which change by themselves."""
    has_product: bool = False
    """The text is that of a product's page, whose coming and going is told as the product's."""
    scope: str = ""
    """What the last run that saw it was asked to crawl."""
    verdict: Literal["seen", "unknown", "unlisted", "gone"] = "seen"
    answer: str = ""
    """What its own page gave in place of it, in the last `repeats` runs."""
    repeats: int = 0

    @property
    def sightings(self) -> list[Sighting]:
        return self.offers or ([self.record] if self.record else [])

    @property
    def site(self) -> str:
        return self.sightings[0]["site"]

    @property
    def urls(self) -> list[str]:
        """Where it has a page of its own."""
        return list(dict.fromkeys(one["page_url" if self.offers else "url"] for one in self.sightings))


@dataclass
class Memory:
    known: dict[str, Known] = field(default_factory=dict)
    unread: list[str] | None = None
    """The keys of the URLs that have never loaded. None until a run has seen all that there is to see."""
