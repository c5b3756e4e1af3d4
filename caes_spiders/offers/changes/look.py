"""What a crawl got for each URL that it asked for."""

from dataclasses import dataclass, field, replace
from functools import cached_property

from caes_spiders.offers.changes.memory import Known, Sighting
from caes_spiders.offers.changes.resemblance import is_same_name
from caes_spiders.offers.product_urls import link_key


@dataclass(frozen=True)
class Answer:
    """A page, or the reason why a URL gave none."""

    url: str
    site: str
    reason: str | None = None
    """A drop's. None for a page, and for a redirect to one."""
    led_to: str | None = None
    title: str = ""
    offers: dict[str, list[Sighting]] = field(default_factory=dict)
    """By product: the page's own, or its records."""
    is_list: bool = False
    may_be_list: bool = False
    """It was read as a product's page, but could as well be a list of one."""
    text: Known | None = None
    """Where the text is watched."""
    earlier: "Answer | None" = None
    """What an earlier look of the same run got."""
    is_extra: bool = False
    """The crawl itself did not come to it: it was asked for afterwards."""

    @property
    def is_page(self) -> bool:
        return not (self.reason or self.led_to)

    @property
    def is_confirmed(self) -> bool:
        """Tell whether two looks found the same prices and stock."""
        return self.earlier is not None and self.earlier.values() == self.values()

    @property
    def is_news(self) -> bool:
        """Tell whether it says what the crawl's own look did not."""
        return self.is_extra or bool(self.earlier and (self.earlier.is_news or not self.is_confirmed))

    def values(self) -> list[tuple[str | None, ...]]:
        offers = (offer for own in self.offers.values() for offer in own)
        return [(one["name"], one["price"], one["currency"], one["availability"]) for one in offers]


@dataclass(frozen=True)
class Look:
    answers: dict[str, Answer]
    """By the key of the URL."""
    scope: str = ""
    is_complete: bool = True
    is_search: bool = False
    explores: bool = False
    """It came to its pages by a search or by links, and not only by the URLs that it was given."""
    is_capped: bool = False
    """It stopped at `max_pages`, so which pages it has is partly chance."""

    def at(self, url: str) -> Answer | None:
        return self.answers.get(link_key(url))

    @cached_property
    def pages(self) -> dict[str, Answer]:
        return {key: answer for key, answer in self.answers.items() if answer.is_page}

    def sites_down(self, later: "Look", controls: dict[str, str]) -> set[str]:
        return {site for site, url in controls.items() if not is_as_before(self.at(url), later.at(url))}

    def joined(self, later: "Look", controls: dict[str, str]) -> "Look":
        """Return this look with a later one's answers, for the sites whose control page is as it was."""
        down, answers = self.sites_down(later, controls), dict(self.answers)
        for key, got in later.answers.items():
            earlier = answers.get(key)
            answer = Answer(got.url, got.site, "outage") if got.site in down else got
            if earlier and (answer.site in down or (earlier.is_page and answer.reason)):
                answer = earlier if earlier.earlier else replace(earlier, earlier=answer)
            else:
                answer = replace(answer, earlier=earlier, is_extra=not earlier or earlier.is_extra)
            answers[key] = answer
        return replace(self, answers=answers)


def is_as_before(before: Answer | None, now: Answer | None) -> bool:
    """A control that was not fetched before, which is a site's home page, only has to load."""
    if now is None or now.reason:
        return False
    if before is None or not before.is_page:
        return True
    return is_same_name(before.title, now.title) and bool(before.offers) == bool(now.offers)
