"""What a run's pages say of each known product, and of the health of each site."""

from collections import Counter, defaultdict
from dataclasses import dataclass, field, replace
from typing import Literal
from urllib.parse import urlsplit

from caes_spiders.offers.changes.look import Answer, Look
from caes_spiders.offers.changes.memory import Known, Memory
from caes_spiders.offers.changes.resemblance import is_no_error, is_same_name, resembles
from caes_spiders.offers.product_urls import link_key, parent_page
from caes_spiders.schema.run import GONE

# What a product's own URL gave: the product; a 404 or another part of the site; something else; no answer.
State = Literal["seen", "missing", "unlike", "failed", "unasked"]

# An answer that a working site has given in so many runs in a row is no passing fault.
STEADY_RUNS = 3
# On a healthy site at most one known page is in trouble, or this share of them.
TROUBLED_SHARE = 0.2


@dataclass
class Site:
    """The keys of a site's known pages, by how they answered."""

    good: set[str] = field(default_factory=set)
    bad: set[str] = field(default_factory=set)
    has_bad_list: bool = False

    @property
    def is_healthy(self) -> bool:
        return bool(self.good) and len(self.bad) <= max(1, TROUBLED_SHARE * (len(self.good) + len(self.bad)))

    @property
    def is_working(self) -> bool:
        return len(self.good) >= max(1, len(self.bad))


class Evidence:
    def __init__(self, memory: Memory, look: Look) -> None:
        self.known, self.look = memory.known, look
        self.sites: dict[str, Site] = defaultdict(Site)
        self.doubted: set[str] = set()
        """The keys of the pages that loaded, but are not to be believed."""
        self.bad_lists: set[str] = set()
        self.forgotten: set[str] = set()
        self.renamed: dict[str, str] = {}
        """The product that each renamed one now is."""
        self.live = {key: one for key, one in self.known.items() if one.verdict in ("seen", "unknown")}
        self.judge_lists()
        self.seen = self.sightings()
        self.states = {key: self.state_of(key, last) for key, last in self.live.items()}
        self.forget_duplicates()
        self.judge_sites()
        self.judge_replacements()
        self.seen = self.sightings()

    def judge_lists(self) -> None:
        """A list is itself if it has records, and its title or half of its products."""
        members, titles = defaultdict(set), {}
        for product, last in self.live.items():
            for url, title in last.lists.items():
                members[key := link_key(url)].add(product)
                titles[key] = title, last.site
        for key, (title, site) in titles.items():
            # Of two URLs with the same list, either may be the one that is kept.
            if (asked := self.look.answers.get(key)) and asked.reason != "duplicate":
                page = self.page_for(asked)
                has_half = 2 * len(members[key] & page.offers.keys()) >= len(members[key])
                is_alike = has_half or is_same_name(page.title, title)
                # With one product left, a list may be taken for a product's page.
                if (page.is_list and is_alike) or (page.offers and page.title == title):
                    self.sites[site].good.add(key)
                else:
                    self.bad_lists.add(key)
                    self.sites[site].bad.add(key)
                    self.sites[site].has_bad_list = True
                    if page.is_page and not (asked.led_to and link_key(page.url) in titles):
                        self.doubted.add(link_key(page.url))

    def page_for(self, answer: Answer) -> Answer:
        return (answer.led_to and self.look.at(answer.led_to)) or answer

    def sightings(self) -> dict[str, Known]:
        """Return what the pages that are not in doubt show of each product."""
        seen: dict[str, Known] = defaultdict(lambda: Known(scope=self.look.scope))
        pages = self.look.pages
        listed = {product for page in pages.values() if page.is_list for product in page.offers}
        list_titles = {(page.site, page.title) for page in pages.values() if page.is_list}
        list_titles |= {(one.site, title) for one in self.live.values() for title in one.lists.values()}
        for key, page in sorted(pages.items(), key=lambda pair: parent_page(pair[1].url) != pair[1].url):
            if key in self.doubted:
                continue
            if page.text:
                seen[f"text {key}"] = replace(page.text, scope=self.look.scope)
            for product, offers in page.offers.items():
                is_unproven = page.may_be_list or (page.site, page.title) in list_titles
                if not page.is_list and is_unproven and product not in listed and product not in self.known:
                    continue
                if not page.is_list:
                    own = seen[product].offers
                    taken = [one["identity"] for one in own]
                    own += [one for one in offers if one["identity"] not in taken]
                elif not page.is_extra:
                    seen[product].record = seen[product].record or offers[0]
                    seen[product].lists[page.url] = page.title
        return dict(seen)

    def state_of(self, product: str, last: Known) -> State:
        now = self.seen.get(product)
        if now and now.offers:
            return "seen" if resembles(last, now) else "unlike"
        states = set(map(self.state_given, self.own_answers(last)))
        # What a list shows is not in doubt because a page that never gave the product still does not.
        if not states or (now and not last.offers and "missing" not in states):
            return "unasked"
        return states.pop() if len(states) == 1 else "failed"

    def own_answers(self, last: Known) -> list[Answer]:
        """Return what a product's own URLs gave. A record may link to nothing but its list."""
        return [one for url in last.urls if (one := self.look.at(url)) and (last.offers or not one.is_list)]

    def state_given(self, answer: Answer) -> State:
        """Return what an answer other than the product says of it."""
        page = self.page_for(answer)
        if page.reason in GONE:
            return "missing"
        if answer.led_to and (page.offers or is_above(answer.led_to, answer.url)):
            return "missing"
        return "unlike" if page.reason in (None, "duplicate", "unwanted") else "failed"

    def forget_duplicates(self) -> None:
        """Drop what was no product of its own: its URL now gives a list of its name, or another's page."""
        names = {
            (one.site, one.offers[0]["name"]): key
            for key, one in self.seen.items()
            if one.offers and one.passages is None
        }
        for product, last in list(self.live.items()):
            if self.states[product] != "unlike" or not last.offers or last.passages is not None:
                continue
            answers, name = self.own_answers(last), last.offers[0]["name"]
            same = names.get((last.site, name)) if any(one.reason == "duplicate" for one in answers) else None
            if same and same not in self.known:
                self.states[product], self.renamed[product] = "seen", same
            elif same or any(one.is_list and one.title == name and not last.lists for one in answers):
                del self.live[product], self.states[product]
                self.forgotten.add(product)

    def judge_sites(self) -> None:
        for product, last in self.live.items():
            if self.states[product] == "seen":
                self.sites[last.site].good.update(
                    map(link_key, self.seen[self.renamed.get(product, product)].urls)
                )
        for key, answer in self.look.answers.items():
            if answer.is_extra and not answer.reason and urlsplit(answer.url).path in ("", "/"):
                self.sites[answer.site].good.add(key)
        for product, last in self.live.items():
            state = self.states[product]
            if state == "failed" or (state in ("missing", "unlike") and not self.has_left(product)):
                self.sites[last.site].bad.add(link_key(last.urls[0]))

    def has_left(self, product: str) -> bool:
        """Tell whether nothing leads to a product any more, though the crawl read all the lists."""
        last, now = self.known[product], self.seen.get(product)
        site = self.sites[last.site]
        is_linked = (now and now.record) or any(not one.is_extra for one in self.own_answers(last))
        is_working = bool(site.good) or (self.look.is_search and bool(self.look.pages))
        return (
            not is_linked
            and self.look.is_complete
            and is_working
            and not site.has_bad_list
            and self.is_in_scope(last)
        )

    def is_in_scope(self, last: Known) -> bool:
        """A run that was asked for other pages says nothing of these."""
        return last.scope == self.look.scope or any(map(self.look.at, last.lists))

    def repeats(self, product: str) -> int:
        """Return in how many runs in a row a product's page has answered as it does now, outages apart."""
        last = self.known[product]
        site = self.sites[last.site]
        is_same = last.answer == self.states[product] and (site.is_working or len(site.bad) == 1)
        return 1 + last.repeats * is_same

    def judge_replacements(self) -> None:
        """Decide on each page that stands where a product was: the same one renamed, or a page to doubt."""
        replaced = {
            product: page
            for product, last in self.live.items()
            if self.states[product] in ("missing", "unlike")
            for url in (
                self.seen[product].urls if product in self.seen and self.seen[product].offers else last.urls
            )
            if (answer := self.look.at(url)) and (page := self.page_for(answer)).is_page
        }
        # A page's text and its product are both replaced, so URLs are counted.
        shared = Counter(
            title for title, _ in {(page.title, self.known[one].urls[0]) for one, page in replaced.items()}
        )
        for product, page in replaced.items():
            if shared[page.title] == 1 and (successor := self.successor(product, page)):
                self.states[product], self.renamed[product] = "seen", successor
                site = self.sites[self.known[product].site]
                site.bad.discard(link_key(self.known[product].urls[0]))
                site.good.add(link_key(page.url))
        good = set[str]().union(*(site.good for site in self.sites.values()))
        self.doubted |= {link_key(page.url) for page in replaced.values()} - good
        errors = {self.look.pages[key].title for key in self.doubted}
        self.doubted |= {
            key for key, page in self.look.pages.items() if page.title in errors and not page.is_list
        } - good

    def successor(self, product: str, page: Answer) -> str | None:
        """Return what a product now is on this page: itself under a new name, or a new one at a new URL."""
        last, site = self.known[product], self.sites[self.known[product].site]
        own = None if page.is_list else next(iter(page.offers), None)
        new = own if last.passages is None else f"text {link_key(page.url)}"
        if (
            new not in self.seen
            or not (now := self.seen[new]).offers
            or (new != product and new in self.known)
        ):
            return None
        if new == product:
            is_steady = 1 + last.repeats * (last.answer == "unlike") >= STEADY_RUNS
            return new if is_steady and (site.is_working or is_no_error(last, now)) else None
        codes = {one.sightings[0]["code"] for one in (last, now)} - {None}
        is_priced = now.offers[0]["price"] and site.good
        return new if len(codes) < 2 and (resembles(last, now) or is_priced) else None


def is_above(url: str, other: str) -> bool:
    """Tell whether a URL is a site's home page, or a folder that holds the other."""
    path = urlsplit(url).path.rstrip("/")
    return not urlsplit(url).query and urlsplit(other).path.startswith(f"{path}/")
