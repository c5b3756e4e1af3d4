"""A run's seeds as tasks, and what a worker needs to know to do one."""

import math
from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import Any, TypedDict

from caes_spiders.crawling.context import Crawl
from caes_spiders.crawling.frontier.target import Target
from caes_spiders.schema.options import CrawlOptions

# The pages that a seed is reckoned to lead to.
PAGES_OF_LIST, PAGES_OF_SITE = 30, 1000
# A task costs a process, so it gets this many times the root of a run's pages: 10,000 pages are 20 tasks.
BATCH_FACTOR = 5
# These choose the seeds, which a task is given.
SEEDING = ("urls", "engine", "site", "max_results", "run")
# Settings that begin so concern only the command itself.
COMMAND_SETTINGS = (
    "FEED", "JOBDIR", "CLOSESPIDER_", "CAES_WATCH", "CAES_RECORD",
    "CAES_SEARXNG_URL", "CAES_BRAVE_KEY", "CAES_BRAVE_URL", "CAES_SERPER_KEY", "CAES_SERPER_URL",
)  # fmt: skip
# Each machine has its own of these.
MACHINE_SETTINGS = (
    "LOG_",
    "CAES_DATABASE_URL",
    "CAES_REDIS_URL",
    "CAES_LEASE",
    "CAES_OUTAGE",
    "CAES_BROWSER_PATH",
    "CAES_BROWSER_SANDBOX",
)
# These name no code or file, and hold no secret, so they may be stored for other machines.
PORTABLE_SETTINGS = (
    "DOWNLOAD_DELAY", "DOWNLOAD_TIMEOUT", "DOWNLOAD_MAXSIZE", "CONCURRENT_REQUESTS", "RETRY_TIMES",
    "RETRY_ENABLED", "USER_AGENT", "ROBOTSTXT_OBEY", "CAES_RENDER_TIMEOUT", "CAES_ALLOW_PRIVATE_HOSTS",
    "CAES_TRUST_ARGUMENTS", "CAES_NOISE", "CAES_MIN_QUALITY", "CAES_DEPTH_THRESHOLD",
)  # fmt: skip


class Recipe(TypedDict):
    """How to crawl a task's seeds."""

    arguments: dict[str, Any]
    settings: dict[str, Any]


def batches(seeds: Iterable[Target], follow: Sequence[str]) -> list[dict[str, list[str]]]:
    """Return the seeds by site, for each task. A site is never split, and small ones share a task."""
    by_site = defaultdict(list)
    for seed in seeds:
        by_site[seed.site].append(seed.to_json())
    pages_each = PAGES_OF_SITE if "site" in follow else PAGES_OF_LIST if follow else 1
    enough = BATCH_FACTOR * math.sqrt(pages_each * sum(map(len, by_site.values())))
    found: list[dict[str, list[str]]] = []
    pages = math.inf
    for site, own in by_site.items():
        if pages + pages_each * len(own) > enough:
            found.append({})
            pages = 0
        found[-1][site] = own
        pages += pages_each * len(own)
    return found


def own_recipe(crawl: Crawl) -> Recipe:
    """Return the recipe for tasks that this command does itself. It may hold secrets."""
    given, settings = crawl.plan.options.given(CrawlOptions), crawl.chosen_settings
    arguments = {name: value for name, value in given.items() if name not in SEEDING}
    chosen = {name: settings[name] for name in settings if not name.startswith(COMMAND_SETTINGS)}
    trust = {
        "CAES_TRUST_ARGUMENTS": crawl.configuration.trust_arguments,
        "CAES_ALLOW_PRIVATE_HOSTS": crawl.configuration.allow_private_hosts,
    }
    return Recipe(arguments=arguments, settings=chosen | trust)


def portable_recipe(crawl: Crawl) -> Recipe | None:
    """Return the recipe for any worker, or None if it needs a secret, a file or code of this machine."""
    plan, recipe = crawl.plan, own_recipe(crawl)
    options = plan.options
    if (
        options.cookies
        or options.actions
        or "@" in (options.proxy or "")
        or plan.logins
        or plan.uploaded_cookies
    ):
        return None
    settings = {
        name: one for name, one in recipe["settings"].items() if not name.startswith(MACHINE_SETTINGS)
    }
    is_portable = all(name.startswith(PORTABLE_SETTINGS) for name in settings)
    return Recipe(arguments=recipe["arguments"], settings=settings) if is_portable else None
