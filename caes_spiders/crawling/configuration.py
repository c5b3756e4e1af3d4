"""CaES's settings, checked once and turned into what the other parts are handed."""

import json
import shutil
from collections.abc import Callable, Mapping
from typing import TYPE_CHECKING, Any

from scrapy.settings import BaseSettings, Settings
from scrapy.utils.misc import load_object

from caes_spiders.crawling.ledger import Ledger
from caes_spiders.errors import CaesError
from caes_spiders.extractors.table import EXTRACTORS
from caes_spiders.knowledge.database import OFF, Database
from caes_spiders.knowledge.lessons import learned_profile
from caes_spiders.page.urls import absolute_url
from caes_spiders.profile import Profile

if TYPE_CHECKING:
    from caes_spiders.spiders.search import SearchSpider

KEYS = ("CAES_BRAVE_KEY", "CAES_SERPER_KEY")
SERVICE_ADDRESSES = ("CAES_SEARXNG_URL", "CAES_BRAVE_URL", "CAES_SERPER_URL")
SWITCHES = ("CAES_ALLOW_PRIVATE_HOSTS", "CAES_TRUST_ARGUMENTS", "CAES_RECORD")
LEAST_VALUES = {"CAES_RENDER_TIMEOUT": 1, "CAES_LEASE": 1, "CAES_MIN_QUALITY": 0}


def project_settings() -> Settings:
    """Return the settings, wherever the command runs."""
    settings = Settings()
    settings.setmodule("caes_spiders.settings")
    return settings


def check_settings(settings: BaseSettings) -> None:
    for name in SWITCHES:
        try:
            settings.getbool(name)
        except ValueError:
            raise CaesError(f"{name} is 1 or 0, not {settings[name]!r}.") from None
    for name, least in LEAST_VALUES.items():
        if not str(settings[name]).replace(".", "", 1).isdecimal() or settings.getfloat(name) < least:
            raise CaesError(f"{name} is a number from {least} up, not {settings[name]!r}.")
    if (browser := settings["CAES_BROWSER_PATH"]) and not shutil.which(browser):
        raise CaesError(f"CAES_BROWSER_PATH names no program: {browser}.")


def search_settings(settings: BaseSettings) -> dict[str, str]:
    """Return the services' addresses and keys that are set. No message repeats one."""
    values = {name: str(settings[name]).strip() for name in (*KEYS, *SERVICE_ADDRESSES) if settings[name]}
    for name, value in values.items():
        if name in KEYS and not (value.isascii() and value.isprintable()):
            raise CaesError(f"{name} holds characters that no key has. Copy it again.")
        if name in SERVICE_ADDRESSES and not (value.startswith("http") and absolute_url(None, value)):
            raise CaesError(f"{name} is an address that begins with http:// or https://.")
    return values


def open_database(settings: BaseSettings) -> Database | None:
    """Return the knowledge base, or None where storage is switched off."""
    address = settings["CAES_DATABASE_URL"]
    return None if str(address or "").lower() in OFF else Database(address)


def open_ledger(spider: "SearchSpider", run: str | None) -> Ledger:
    """Return the crawl's memory: in Redis for a named run, which other workers may join."""
    if not run:
        return Ledger(spider)
    if not spider.settings["CAES_REDIS_URL"]:
        raise CaesError("`run` names a crawl that workers share through Redis. Set CAES_REDIS_URL.")
    try:
        from caes_spiders.crawling.shared import SharedLedger
    except ImportError:
        raise CaesError("A shared run needs scrapy-redis: install CaES with the `redis` extra.") from None
    return SharedLedger(spider, run)


def profile_for(settings: BaseSettings, database: Database | None) -> Profile:
    """Return the options that the settings give, with all that the knowledge base has learned."""
    depth = str(settings.get("CAES_DEPTH_THRESHOLD", ""))
    if depth and not depth.isdecimal():
        raise CaesError(f"CAES_DEPTH_THRESHOLD is a whole number, not {depth!r}.")
    profile = Profile(
        noise=settings["CAES_NOISE"],
        extractors=own_extractors(settings["CAES_EXTRACTORS"] or {}),
        depth_threshold=int(depth) if depth else None,
    )
    if database is None:
        return profile
    with database.read() as connection:
        return learned_profile(connection, profile)


def own_extractors(setting: str | Mapping[str, Any]) -> dict[str, Callable[..., Any]]:
    try:
        paths = dict(json.loads(setting) if isinstance(setting, str) else setting)
        extractors = {name: load_object(path) for name, path in paths.items()}
    except (ValueError, TypeError, NameError, ImportError) as error:
        raise CaesError(f'CAES_EXTRACTORS is JSON like {{"name": "module.function"}}: {error}.') from error
    for name, extractor in extractors.items():
        if name in EXTRACTORS or not name.isidentifier() or not callable(extractor):
            raise CaesError(f"In CAES_EXTRACTORS, {name!r} needs a one-word name of its own, and a function.")
    return extractors
