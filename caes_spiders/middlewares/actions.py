"""`actions`: a site's steps are done before its first page, and again when their effect has worn off.

No wording tells that a login has expired. What tells is a sign that earlier pages lacked, such as a redirect
to the login page or a link to it. The steps are then done again, and the page is asked for again. If it
still shows the sign, the page is simply like that.
"""

import asyncio
from collections import Counter
from collections.abc import Mapping, Sequence
from contextlib import suppress
from urllib.parse import urljoin, urlsplit

from scrapy import Request
from scrapy.exceptions import NotConfigured
from scrapy.http import Response

from caes_spiders.crawling.component import FrontierComponent
from caes_spiders.crawling.context import Crawl
from caes_spiders.crawling.downloads.browser.chromium import Browser
from caes_spiders.crawling.downloads.browser.performance import Performance, failure
from caes_spiders.crawling.downloads.browser.steps import Step, steps_of
from caes_spiders.crawling.downloads.robots import Robots
from caes_spiders.crawling.downloads.sessions import Session, sessions_of
from caes_spiders.crawling.drops import Drop, Postponed
from caes_spiders.crawling.requests import RequestInfo, info_of, target_of
from caes_spiders.middlewares.page_filter import PageResponse
from caes_spiders.page import Page
from caes_spiders.page.selectors import is_matched
from caes_spiders.schema.errors import CaesError
from caes_spiders.text.urls import site_of

TURN_KEY = "caes_actions_turn"
# A sign that has outlasted the steps this often is no longer heeded.
MAX_FALSE_ALARMS = 2
MAX_TURNS, MAX_REPEATS = 200, 3


class SiteActions:
    def __init__(self, crawl: Crawl, site: str, steps: Sequence[Step]) -> None:
        self.crawl, self.site, self.steps = crawl, site, steps
        self.sessions = crawl.part(sessions_of)
        self.one_at_a_time = asyncio.Lock()
        self.turn = 0
        """How often the steps have been done."""
        self.is_due = True
        self.first: Request | None = None
        self.failure: Drop | None = None
        self.login_pages: set[tuple[str, str]] = set()
        self.once_absent: set[str] = set()
        self.false_alarms: Counter[str] = Counter()
        self.suspects: dict[str, int] = {}
        """By key, each page for whose sake the steps were done again, and that turn."""
        self.repeats: Counter[str] = Counter()

    async def ensure(self, request: Request) -> int:
        """Do the steps if they are due. Return the turn whose cookies the request gets, or raise `Drop`."""
        async with self.one_at_a_time:
            self.first = self.first or request
            if not self.failure and (self.is_due or self.sessions[self.site].has_run_out):
                try:
                    await self.perform(self.first)
                except Postponed:
                    raise
                except Drop as drop:
                    self.failure = drop if drop.reason == "actions_failed" else failure(str(drop))
                    self.crawl.notes.add(f"The actions for {self.site} failed: {self.failure.detail}.")
        if self.failure:
            raise failure(self.failure.detail)
        return self.turn

    async def perform(self, first: Request) -> None:
        if self.turn >= MAX_TURNS:
            raise failure(f"they have worn off {MAX_TURNS} times")
        performance, trusted = Performance(self.steps, first.url), info_of(first).trusted
        if self.crawl.crawler.settings.getbool("ROBOTSTXT_OBEY"):
            for url in performance.visits[1:]:
                await self.crawl.part(Robots).check(Request(url, meta=RequestInfo("render", trusted).meta()))
        self.sessions[self.site] = Session()
        self.is_due = True
        try:
            await self.crawl.part(Browser).page_at(performance.visits[0], trusted, performance)
        except Drop:
            if not performance.state:  # A login page may well answer with 401.
                raise
        assert performance.state
        self.sessions[self.site] = Session.of(performance.state)
        self.login_pages |= set(map(place_of, performance.login_pages)) - {place_of(first.url)}
        self.turn, self.is_due = self.turn + 1, False

    def signs_in_head(self, request: Request, response: Response) -> Mapping[str, bool]:
        location = (response.headers.get("Location") or b"").decode("latin-1")
        is_sent_away = bool(location) and place_of(request.url, location) in self.login_pages
        return {"refusal": response.status in (401, 403), "redirect": is_sent_away}

    def signs_on(self, page: Page) -> Mapping[str, bool]:
        links = (page.absolute(href) for href in page.values_of("href").values())
        signs = {
            "password": bool(page.select("input[type=password]")),
            "link": bool(self.login_pages)
            and any(url and place_of(url) in self.login_pages for url in links),
        }
        # A notice that the first step dismissed is back, or what the last step waited for is gone.
        first, last = self.steps[0], self.steps[-1]
        if first.verb == "click":
            signs["first step"] = is_matched(page, first.target) is True
        if last.verb == "wait" and last.seconds is None:
            signs["last step"] = is_matched(page, last.target) is False
        return signs

    def has_worn_off(self, key: str, turn: int, signs: Mapping[str, bool]) -> bool:
        """Tell whether a page was served to a stranger, and must be asked for again."""
        heeded = {name for name in self.once_absent if self.false_alarms[name] < MAX_FALSE_ALARMS}
        self.once_absent.update(name for name, is_shown in signs.items() if not is_shown)
        if not (shown := [name for name in heeded if signs.get(name)]):
            return False
        if self.suspects.get(key) == turn or self.repeats[key] >= MAX_REPEATS:
            self.false_alarms.update(shown)
            return False
        if turn == self.turn and not self.is_due:
            self.is_due, self.suspects[key] = True, turn + 1
        self.repeats[key] += 1
        return True


def place_of(url: str, reference: str = "") -> tuple[str, str]:
    """Return a URL's host and path, as a login page's query says only where to go next."""
    with suppress(ValueError):
        parts = urlsplit(urljoin(url, reference))
        return parts.netloc, parts.path.rstrip("/")
    return "", ""


def actions_of(crawl: Crawl) -> dict[str | None, SiteActions]:
    steps = steps_of(crawl.plan.options, is_trusted=crawl.configuration.trust_arguments)
    return {site: SiteActions(crawl, site, steps[site]) for site in steps}


class ActionsComponent(FrontierComponent):
    def __init__(self, crawl: Crawl) -> None:
        super().__init__(crawl)
        self.sites = crawl.part(actions_of)
        if not self.sites:
            raise NotConfigured
        if self.crawler.settings.getbool("HTTPCACHE_ENABLED"):
            raise CaesError("HTTPCACHE_ENABLED would write your cookies to disk. Leave it or `actions` out.")

    def signs(self, site: SiteActions, request: Request, response: Response) -> Mapping[str, bool]:
        raise NotImplementedError

    def process_response(self, request: Request, response: Response) -> Request | Response:
        site, target = self.sites.get(site_of(request.url)), target_of(request)
        if not (site and target and TURN_KEY in request.meta) or place_of(request.url) in site.login_pages:
            return response
        if site.has_worn_off(target.key, request.meta[TURN_KEY], self.signs(site, request, response)):
            return request.replace(meta=request.meta | {"retry_times": target.retries + 1})
        return response


class ActionsMiddleware(ActionsComponent):
    """Has the steps done, and sees each answer before a redirect is followed."""

    async def process_request(self, request: Request) -> None:
        if target_of(request) and (site := self.sites.get(site_of(request.url))):
            request.meta[TURN_KEY] = await site.ensure(request)

    def signs(self, site: SiteActions, request: Request, response: Response) -> Mapping[str, bool]:
        return site.signs_in_head(request, response)


class SignedOutPageMiddleware(ActionsComponent):
    """Sees each page once it is parsed."""

    def signs(self, site: SiteActions, request: Request, response: Response) -> Mapping[str, bool]:
        return site.signs_on(response.page) if isinstance(response, PageResponse) else {}
