"""What a user says of a watch, checked before it is stored."""

import re
from collections.abc import Mapping
from decimal import Decimal
from typing import Any

from caes_spiders.schema.errors import CaesError, about
from caes_spiders.schema.options import CrawlOptions, LocalCrawl, NewWatch, settings_in
from caes_spiders.schema.watch import Rules
from caes_spiders.services.watching.addresses import checked_address
from caes_spiders.services.watching.periods import seconds_in
from caes_spiders.settings.configuration import read_configuration
from caes_spiders.spiders.arguments import read_arguments
from caes_spiders.store.user_profile import profile_for
from caes_spiders.store.watches import Definition

NAME = re.compile(r"\w[^/\\]{0,59}")
# Three digits after a comma might be thousands.
NUMBER = re.compile(r"\d{1,12}(?:\.\d{1,4}|,\d{1,2})?", re.ASCII)
# With one of these, the watch's runs would be one run, or would not be where the watch is.
REFUSED_SETTINGS = ("JOBDIR", "CAES_DATABASE_URL", "CAES_RECORD")


def define_watch(options: NewWatch, folder: str | None) -> Definition:
    """Return a watch. Without the operator's `folder` it may name neither files nor private hosts."""
    with about("name"):
        if not (NAME.fullmatch(options.name) and options.name.isprintable()):
            raise CaesError(
                "A watch's name has up to 60 characters, begins with a letter or digit, and has no slash."
            )
    crawl = options.given(LocalCrawl)
    check_crawl(crawl, is_trusted=bool(folder))
    with about("every"):
        period = f"{options.every}s" if isinstance(options.every, int) else options.every
        every = seconds_in(period) if period else None
    with about("below"):
        below = options.below and str(number_in(options.below, "`below` is a price such as 34.90"))
    with about("drop"):
        drop = percent_in(options.drop) if options.drop else None
    with about("notify"):
        notify = dict(checked_address(address, is_trusted=bool(folder)) for address in options.notify)
    stored = {"query" if name == "q" else name: value for name, value in crawl.items()}
    rules = Rules(below=below, drop=drop, back_in_stock=options.back_in_stock)
    return Definition(options.name, stored, rules, every, notify, folder)


def check_crawl(crawl: Mapping[str, Any], *, is_trusted: bool) -> None:
    given = settings_in(crawl.get("set", []))
    if refused := [name for name in ("run", *REFUSED_SETTINGS) if name in crawl or name in given]:
        raise CaesError(
            f"A watch takes no `{refused[0]}`: each of its runs is a new one in this knowledge base."
        )
    settings, arguments = read_configuration(given), LocalCrawl.of(crawl).given(CrawlOptions)
    read_arguments(arguments, settings.services, profile_for(settings, None), allow_files=is_trusted)


def number_in(text: str, rule: str) -> Decimal:
    if not NUMBER.fullmatch(text.strip()) or not (number := Decimal(text.replace(",", "."))):
        raise CaesError(f"{rule}, not {text[:40]!r}.")
    return number


def percent_in(text: str) -> float:
    rule = "`drop` is a percentage above 0 and under 100, such as 10"
    if (percent := number_in(text.strip().removesuffix("%"), rule)) >= 100:
        raise CaesError(f"{rule}, not {text[:40]!r}.")
    return float(percent)
