"""How many requests each group of leads has earned. A group's leads share their URL shape and role.

A group starts with a few requests and earns more with each page that was wanted. Whenever the crawl has
nothing else to fetch, it samples the groups that it knows nothing of, and spends what is left of its budget
on menus and lists: a little to check a sitemap, and more where there is none or it has proved stale.
"""

from collections.abc import Sequence
from typing import NamedTuple

from caes_spiders.crawling.sites.leads import Role
from caes_spiders.crawling.sites.scope import Prospect

FIRST_LIKELY, FIRST_NAVIGATION, FIRST_UNKNOWN = 8, 8, 2
# So a group goes on by itself while a quarter of its pages are worth their requests.
EARNED = 4
# One in ten of an unknown group is sampled, up to this many.
SAMPLED_SHARE, MAX_SAMPLE = 0.1, 30
# Requests for each wanted page: a little under the manual's 1.2 and 2, to leave room for redirects.
SITEMAP_BUDGET, WALKING_BUDGET = 1.19, 1.8
# Twins are sampled to see that they are the same pages: this many, and one for each hundred wanted pages.
FIRST_TWINS, TWINS_PER_PAGE = 2, 0.01
MAX_CHECKS = 20
STALE_SHARE = 0.05


class Group(NamedTuple):
    name: str
    role: Role
    prospect: Prospect
    waiting: int
    released: int
    wanted: int
    useful: int
    """Pages that were not wanted, but gave new leads."""
    gone: int
    void: int
    """Requests that say nothing of the group, as they failed or gave a page that the crawl had."""

    @property
    def sample(self) -> int:
        return min(1 + int(SAMPLED_SHARE * (self.waiting + self.released)), MAX_SAMPLE)


class Site(NamedTuple):
    groups: Sequence[Group]
    other_requests: int
    """For robots.txt, sitemaps and the pages that the user named."""
    is_walked: bool
    """Its sitemaps cannot be relied on, so its pages are found through menus and lists."""

    @property
    def requests(self) -> int:
        return self.other_requests + sum(group.released for group in self.groups)

    @property
    def wanted(self) -> int:
        return sum(group.wanted for group in self.groups)

    def of(self, *prospects: Prospect) -> list[Group]:
        return [group for group in self.groups if group.prospect in prospects]


def earned(site: Site) -> dict[str, int]:
    """Return how many leads of each group may be fetched now, while other pages are under way."""
    has_likely = any(group.role == Role.SITEMAP for group in site.of(Prospect.LIKELY))

    def first(group: Group) -> int:
        if group.prospect == Prospect.UNKNOWN:
            return FIRST_UNKNOWN * (site.is_walked or (group.role == Role.SITEMAP and not has_likely))
        if group.prospect == Prospect.NAVIGATION:
            return FIRST_NAVIGATION * site.is_walked
        return FIRST_LIKELY * (group.prospect == Prospect.LIKELY)

    def allowed(group: Group) -> int:
        good = group.wanted + group.useful * site.is_walked
        return first(group) + EARNED * good + (group.gone + group.void) * bool(first(group) or good)

    return topped_up({group: allowed(group) for group in site.groups})


def when_idle(site: Site) -> dict[str, int]:
    """Return how many leads of each group to fetch when nothing else is left. With none, the site is done."""
    doubtful = [
        group
        for group in site.of(Prospect.LIKELY, Prospect.UNKNOWN)
        if site.is_walked or group.role != Role.LINK
    ]
    return (
        earned(site)
        or {group.name: group.waiting for group in site.groups if group.wanted and group.waiting}
        or topped_up({group: group.sample + group.gone + group.void for group in doubtful})
        or topped_up({group: twin_sample(site, group) for group in site.of(Prospect.TWIN)})
        or spread(spare_requests(site), site.of(Prospect.NAVIGATION))
        or topped_up(dict.fromkeys(site.of(Prospect.UNLIKELY), FIRST_UNKNOWN * (not site.wanted)))
    )


def twin_sample(site: Site, twins: Group) -> int:
    """Where a sitemap is believed, its twins are one of the checks on it, and come out of their budget."""
    sample = min(FIRST_TWINS + int(TWINS_PER_PAGE * site.wanted), MAX_SAMPLE)
    return sample if site.is_walked else min(sample, twins.released + spare_requests(site))


def spare_requests(site: Site) -> int:
    """Return what the budget leaves for menus and lists."""
    if site.is_walked:
        return int(WALKING_BUDGET * site.wanted) - site.requests if site.wanted else FIRST_NAVIGATION
    checked = sum(group.released for group in site.of(Prospect.NAVIGATION, Prospect.TWIN))
    spare = int(SITEMAP_BUDGET * site.wanted) - (site.requests - checked)
    # A catalogue so small that the budget is spent on robots.txt and the sitemaps is checked all the same.
    return (MAX_CHECKS if spare < 0 else min(spare, MAX_CHECKS)) - checked


def spread(requests: int, groups: Sequence[Group]) -> dict[str, int]:
    """Give the requests to the groups that have led furthest, and among those to menus first."""
    counts = {}
    for group in sorted(groups, key=lambda group: (group.useful, group.role), reverse=True):
        if (count := min(group.waiting, requests)) > 0:
            counts[group.name], requests = count, requests - count
    return counts


def topped_up(totals: dict[Group, int]) -> dict[str, int]:
    """Return how many leads bring each group's requests up to its total."""
    counts = {group.name: min(total - group.released, group.waiting) for group, total in totals.items()}
    return {name: count for name, count in counts.items() if count > 0}


def is_stale(groups: Sequence[Group], has_unlisted_page: bool) -> bool:
    """Tell whether the sitemaps gave no wanted page, lack one that a link gave, or list many dead ones."""
    listed = [group for group in groups if group.role == Role.SITEMAP]
    gone, fetched = sum(group.gone for group in listed), sum(group.released for group in listed)
    return has_unlisted_page or gone > STALE_SHARE * fetched or not any(group.wanted for group in groups)
