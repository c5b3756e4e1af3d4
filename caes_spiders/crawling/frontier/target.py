"""A page to fetch, as the frontier keeps it."""

import json
from dataclasses import dataclass, field, fields
from typing import Self

from caes_spiders.text.urls import page_key, site_of


@dataclass(frozen=True, slots=True)
class Target:
    """All that is stored of a request. Headers and cookies are added when it is sent, and never stored."""

    url: str
    rank: int | None = None
    """Its place among the search's results or the user's URLs. None for a page that the crawl found."""
    follow: bool = False
    """The crawl goes on from its links, and is incomplete without it."""
    trusted: str | None = None
    """The origin that the operator named, and that may so be private."""
    group: str = ""
    """A site's pages of one group share a queue, and so a priority."""
    priority: int = 0
    """That of its queue, if it is the first page there."""
    redirects: list[str] = field(default_factory=list)
    """The URLs that it has been sent on to."""
    retries: int = 0
    within: str = ""
    """In a crawl of whole sites, the host whose pages it is one of."""
    key: str = ""
    """What all spellings of its URL share. It is filled in from `url`."""

    def __post_init__(self) -> None:
        if not self.key:
            object.__setattr__(self, "key", page_key(self.url))

    @property
    def location(self) -> str:
        """The URL to ask next."""
        return self.redirects[-1] if self.redirects else self.url

    @property
    def site(self) -> str:
        return (site_of(self.location) or "").encode("utf-8", "replace").decode()

    def to_json(self) -> str:
        values = {name: getattr(self, name) for name in DEFAULTS}
        return json.dumps({name: value for name, value in values.items() if value != DEFAULTS[name]})

    @classmethod
    def from_json(cls, text: str | bytes) -> Self:
        return cls(**json.loads(text))


DEFAULTS: dict[str, object] = {one.name: one.default for one in fields(Target)} | {"redirects": []}
