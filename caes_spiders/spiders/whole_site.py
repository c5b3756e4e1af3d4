"""What a crawl and a map of a whole site share: its sitemaps, and the links that count on each page."""

from collections.abc import AsyncIterator, Iterator, Sequence
from dataclasses import replace
from urllib.parse import urljoin

from caes_spiders.crawling.downloads.robots import Robots
from caes_spiders.crawling.drops import Drop
from caes_spiders.crawling.frontier.target import Target
from caes_spiders.crawling.items import PageItem
from caes_spiders.crawling.sites.leads import Lead, Role, Source, page_leads
from caes_spiders.crawling.sites.scope import host_of, is_within
from caes_spiders.crawling.sites.sitemap_walk import Listed
from caes_spiders.crawling.sites.sitemaps import may_be_sitemap
from caes_spiders.offers.product_urls import link_key
from caes_spiders.schema.result import Record
from caes_spiders.spiders.following import Follower


class SiteFollower(Follower):
    async def seeds(self, given: Iterator[Target]) -> AsyncIterator[list[Target]]:
        """Yield the pages that the user named, and then queue what their sites' sitemaps list."""
        starts = [replace(one, within=host_of(one.url), key=link_key(one.url)) for one in given]
        yield self.begin(starts, [start for start in starts if not may_be_sitemap(start.url)])
        explored: set[str] = set()
        for start in sorted(starts, key=lambda start: not may_be_sitemap(start.url)):
            is_sitemap = may_be_sitemap(start.url)
            if is_sitemap and not (is_sitemap := await self.read_sitemaps(start)):
                yield self.begin([], [start])
            if not is_sitemap and start.within not in explored and self.arguments.sitemap != "skip":
                await self.read_sitemaps(
                    start, await self.crawl.part(Robots).sitemaps(start.url, start.trusted)
                )
            explored.add(start.within)
            if (home := Lead(urljoin(start.url, "/"), Role.MENU)).key != start.key and self.follows_links:
                self.offer(start, [home])
            self.end_seeds(start)

    @property
    def follows_links(self) -> bool:
        return self.arguments.sitemap != "only"

    def begin(self, starts: Sequence[Target], pages: list[Target]) -> list[Target]:
        """Note the sites that the crawl starts at, and return the pages that are fetched first."""
        return pages

    def end_seeds(self, start: Target) -> None:
        """Note that a site's sitemaps have been read."""

    def listed_leads(self, start: Target, listed: Listed) -> list[Lead]:
        # A site that has moved names its new host's sitemap.
        hosts = start.within, host_of(listed.sitemap)
        return [lead for lead in super().listed_leads(start, listed) if is_within(lead.url, *hosts)]

    def clean_urls(self, item: PageItem) -> None:
        """Take the parameters that make no difference out of the URL that a redirect led to."""
        if item.target.redirects:
            item.url = self.parameters_of(item.target).plain(item.url)

    def check_site(self, item: PageItem) -> None:
        if not is_within(item.url, *hosts_of(item)):
            raise Drop("unwanted", f"leads off the site, to {item.url[:200]}")

    async def leads_of(self, item: PageItem, records: Sequence[Record], source: Source) -> list[Lead]:
        """Return a page's links within its site, without the parameters that make no difference."""
        parameters, hosts, leads = self.parameters_of(item.target), hosts_of(item), []
        for link in page_leads(item.page, records, item.next_page) if self.follows_links else ():
            if not is_within(link.url, *hosts):
                continue
            lead = source.judged(link._replace(url=parameters.plain(link.url)))
            # A parameter with a filter's name may be a token too. On a link to this very page it is sampled.
            is_open = not lead.doubt or (lead.doubt == "facet" and not source.is_here(lead))
            if is_open and "?" in lead.url and self.scope.may_fetch(lead.url):
                lead = source.judged(link._replace(url=await parameters.learn(lead)))
            leads.append(lead)
        for record in item.records:
            record["url"] = record["url"] and parameters.plain(record["url"])
        return leads


def hosts_of(item: PageItem) -> tuple[str, str]:
    """The user's URL may lead to another host. A link that does so leaves the site."""
    return item.target.within, host_of(item.url if item.target.rank else item.target.url)
