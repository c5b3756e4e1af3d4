"""A run against what its series knew: each product's verdict, the changes, and what to ask for again."""

from collections import Counter
from dataclasses import replace
from functools import cached_property
from urllib.parse import urljoin

from caes_spiders.offers.changes.evidence import STEADY_RUNS, Evidence
from caes_spiders.offers.changes.look import Look
from caes_spiders.offers.changes.memory import Known, Memory
from caes_spiders.offers.changes.movements import arrivals, change, is_doubtful, product_changes
from caes_spiders.offers.changes.passages import text_changes
from caes_spiders.offers.product_urls import link_key
from caes_spiders.schema.change import Change, Kind
from caes_spiders.schema.run import FAILED
from caes_spiders.schema.watch import Health

# A watch is degraded when this share of its pages is unknown. Fewer count once they have stayed so.
DEGRADED_SHARE = 0.1


class Comparison:
    """With `may_ask`, what is missing or doubtful is not told before another look has settled it."""

    def __init__(self, memory: Memory, look: Look, *, may_ask: bool = False, with_text: bool = False) -> None:
        self.before, self.look, self.may_ask = memory, look, may_ask
        self.known = {key: one for key, one in memory.known.items() if with_text or one.passages is None}
        self.evidence = Evidence(replace(memory, known=dict(self.known)), look)
        self.changes: list[Change] = []
        self.wanted: dict[str, str] = {}
        """The URLs that another look should fetch, each with its site."""
        self.unconfirmed: dict[str, Known] = {}
        """The products whose own page did not confirm what is known of them."""
        for product in self.evidence.forgotten:
            del self.known[product]
        for product, last in self.evidence.live.items():
            self.judge(product, last)
        newcomers = self.evidence.seen.keys() - self.evidence.live.keys() - {*self.evidence.renamed.values()}
        self.add_newcomers(sorted(newcomers))
        self.memory = Memory(self.known, self.unread())
        self.changes.sort(key=lambda one: (one["change"], one["name"], one["url"]))

    def judge(self, product: str, last: Known) -> None:
        evidence, state = self.evidence, self.evidence.states[product]
        successor = evidence.renamed.get(product, product)
        now, repeats = evidence.seen.get(successor), evidence.repeats(product)
        if state == "seen" and now:
            del self.known[product]
            self.known[successor] = self.moved(successor, last, now)
            return
        if state == "unasked" and not (now or evidence.is_in_scope(last)):
            return
        site = evidence.sites[last.site]
        is_up = site.good or (not site.bad and (evidence.seen or self.look.is_search))
        if state == "unasked" and (last.offers or not now) and is_up:
            self.ask(last)
        if kind := self.absence(product, last, repeats):
            self.known[product] = replace(last, verdict="gone" if kind == "vanished" else "unlisted")
            if not last.has_product:
                self.changes += [change(kind, one, one["price"], None) for one in last.sightings]
            if kind == "unlisted" and last.offers:
                self.unconfirmed[product] = last
            return
        # A list still tells of a product whose page gave no answer, but not of one whose page denies it.
        after = (
            self.moved(product, last, now) if now and state != "missing" else replace(last, verdict="unknown")
        )
        if state != "unasked" and after.offers[1:]:
            after = replace(after, verdict="unknown")
        self.known[product] = replace(after, answer=state, repeats=repeats)
        if state != "unasked" or not now:
            self.unconfirmed[product] = self.known[product]

    def absence(self, product: str, last: Known, repeats: int) -> Kind | None:
        """Return why a product was not seen, or None where the run cannot tell."""
        evidence, state = self.evidence, self.evidence.states[product]
        site, has_left, is_steady = (
            evidence.sites[last.site],
            evidence.has_left(product),
            repeats >= STEADY_RUNS,
        )
        if state == "missing":
            if not has_left and (site.is_working or len(site.bad) == 1):
                self.ask(last)
            return "vanished" if site.good and (has_left or site.is_healthy or is_steady) else None
        if state == "unasked" and self.may_ask and not any(map(self.look.at, last.urls)):
            return None
        if last.offers and state != "unasked":
            return "vanished" if has_left and is_steady and state == "unlike" else None
        return "unlisted" if has_left and (is_steady or state == "unasked") else None

    def moved(self, product: str, last: Known, now: Known) -> Known:
        """Note a product's changes, and return what is then known. An unconfirmed change waits."""
        page = self.look.at(now.sightings[0]["page_url"])
        if last.passages is not None:
            after, changes = text_changes(last, now, page.earlier.text if page and page.earlier else None)
            if changes and not (page and page.earlier):
                self.ask(now)
        else:
            are_read = all((one := self.look.at(url)) is None or one.is_page for url in last.urls)
            after, changes = product_changes(
                last, now, may_vanish=are_read and (self.look.is_complete or last.urls == now.urls)
            )
        if not self.are_settled(changes, now):
            self.unconfirmed[product] = replace(
                last, verdict="unknown", answer="unsettled", repeats=last.repeats + 1
            )
            return self.unconfirmed[product]
        self.changes += changes
        # A list that is down keeps its products, unless they have turned up on another or just sold out.
        if not now.lists and (is_sold_out(last) or not is_sold_out(after)):
            return replace(
                after,
                lists={
                    url: title
                    for url, title in last.lists.items()
                    if link_key(url) in self.evidence.bad_lists
                },
            )
        return after

    def are_settled(self, changes: list[Change], now: Known) -> bool:
        """Tell whether a page's changes are sure enough, or were found twice. If neither, it is wanted."""
        if not (doubtful := [one for one in changes if self.may_ask and is_doubtful(one, now)]):
            return True
        url = now.sightings[0]["page_url"]
        if (page := self.look.at(url)) and page.is_confirmed:
            for one in doubtful:
                one["confirmed"] = True
            return True
        self.wanted[url] = now.site
        return False

    def ask(self, known: Known) -> None:
        for url in known.urls:
            if not ((answer := self.look.at(url)) and answer.earlier):
                self.wanted[url] = known.site

    def add_newcomers(self, products: list[str]) -> None:
        waiting = {one.site for product, one in self.unconfirmed.items() if self.may_be_renamed(product)}
        for product in products:
            now, last = self.evidence.seen[product], self.known.get(product)
            page = self.look.at(now.sightings[0]["page_url"])
            if (page and page.is_extra) or self.is_dead_record(last, now) or now.site in waiting:
                continue
            if last and last.verdict == "unlisted":
                self.known[product] = self.moved(product, last, now)
                continue
            is_news = (last or self.was_in_sight(now)) and not now.has_product
            changes = list(arrivals(now)) if is_news else []
            if self.are_settled(changes, now):
                self.known[product] = now
                self.changes += changes

    def may_be_renamed(self, product: str) -> bool:
        """Tell whether a product that nothing links to could be a newcomer: its own URL has yet to say."""
        last, now = self.unconfirmed[product], self.evidence.seen.get(product)
        answers = self.evidence.own_answers(last)
        is_passing = last.repeats < STEADY_RUNS or any(one.reason == "outage" for one in answers)
        is_unlinked = not now and all(one.is_extra for one in answers)
        return self.may_ask and is_unlinked and last.answer in ("failed", "unasked") and is_passing

    def is_dead_record(self, last: Known | None, now: Known) -> bool:
        """A list may go on showing a product whose page is gone."""
        states = map(self.evidence.state_given, self.evidence.own_answers(now))
        return not now.offers and (
            "missing" in states or bool(last and last.verdict == "gone" and last.offers)
        )

    def was_in_sight(self, now: Known) -> bool:
        """Tell whether an earlier run would have seen this, had it been there."""
        is_tracked = now.passages is None or self.had_text
        is_uncertain = self.look.is_capped or self.is_first_sight or self.is_beyond_earlier_runs(now)
        return is_tracked and not is_uncertain and link_key(now.urls[0]) not in self.first_loaded

    def is_beyond_earlier_runs(self, now: Known) -> bool:
        """A search or a crawl that now goes further finds more, though the shop has no more."""
        is_further = self.look.explores and self.look.scope not in self.earlier_reach
        return is_further and self.earlier_reach.isdisjoint(map(link_key, now.lists))

    @cached_property
    def earlier_reach(self) -> set[str]:
        """The scopes of the runs that last saw each product, and the keys of their lists."""
        return {key for one in self.before.known.values() for key in (one.scope, *map(link_key, one.lists))}

    @cached_property
    def had_text(self) -> bool:
        return any(one.passages is not None for one in self.before.known.values())

    @cached_property
    def first_loaded(self) -> set[str]:
        return self.look.pages.keys() & set(self.before.unread or ())

    @cached_property
    def is_first_sight(self) -> bool:
        """No run has seen everything yet, or a page that may lead to products has only now loaded."""
        pages = (self.look.pages[key] for key in self.first_loaded)
        return self.before.unread is None or any(page.is_list or not page.offers for page in pages)

    def unread(self) -> list[str] | None:
        """Return the URLs that have never loaded, once a run is complete or finds no more than the last."""
        if self.before.unread is not None:
            return sorted({*self.before.unread} - (self.look.pages.keys() - self.evidence.doubted))
        failed = [key for key, answer in self.look.answers.items() if answer.reason in FAILED]
        is_steady = not failed and self.known.keys() == self.before.known.keys()
        return failed if self.evidence.seen and (self.look.is_complete or is_steady) else None

    def controls(self) -> dict[str, str]:
        """Return a page for each wanted site that shows if the site works: one that just did, or its home."""
        controls = {}
        for site, url in {site: url for url, site in self.wanted.items()}.items():
            good = (self.look.pages.get(key) for key in sorted(self.evidence.sites[site].good))
            controls[site] = next((page.url for page in good if page), urljoin(url, "/"))
        return controls

    def health(self) -> tuple[Health, str] | None:
        """Return "failing" or "degraded", and why. None where nearly all the pages were read."""
        evidence, answers = self.evidence, self.look.answers
        unknown = {
            link_key(one.urls[0]): one
            for key, one in self.unconfirmed.items()
            if one.answer
            and not (one.answer == "unlike" and evidence.has_left(key))
            and self.known.get(key, one).verdict != "unlisted"
        }
        # A search finds new pages each time, and some of them never load.
        failed = () if self.look.is_search else (key for key, one in answers.items() if one.reason in FAILED)
        bad = {*unknown, *evidence.bad_lists, *failed}
        if not (self.known or self.look.pages):
            bad = {key for key, one in answers.items() if one.reason != "unwanted"}
        good = {key for key, page in self.look.pages.items() if not page.is_extra} - evidence.doubted - bad
        if evidence.live and not self.look.is_search:
            good = good if any(site.good - bad for site in evidence.sites.values()) or self.changes else set()
        is_lasting = evidence.bad_lists or any(one.repeats >= STEADY_RUNS for one in unknown.values())
        if not bad or not (is_lasting or len(bad) >= DEGRADED_SHARE * (len(bad) + len(good))):
            return None
        causes = Counter(
            (answers[key].reason or "not as before") if key in answers else "not reached" for key in bad
        )
        reasons = ", ".join(f"{reason} {count}" for reason, count in sorted(causes.items()))
        if not good:
            return "failing", f"No page could be read ({reasons})."
        return "degraded", f"{len(bad)} of {len(bad) + len(good)} pages could not be read ({reasons})."


def is_sold_out(product: Known) -> bool:
    return all(one["availability"] == "OutOfStock" for one in product.sightings)
