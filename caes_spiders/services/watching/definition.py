"""What a user says of a watch, checked before it is stored."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, fields
from decimal import Decimal

from caes_spiders.schema.errors import CaesError, about
from caes_spiders.schema.watch import CrawlOptions, Rules
from caes_spiders.services.watching.addresses import checked_address
from caes_spiders.services.watching.periods import seconds_in
from caes_spiders.settings.configuration import read_configuration
from caes_spiders.spiders.arguments import Arguments, read_arguments
from caes_spiders.store.user_profile import profile_for
from caes_spiders.store.watches import Definition

NAME = re.compile(r"\w[^/\\]{0,59}")
# Three digits after a comma might be thousands.
NUMBER = re.compile(r"\d{1,12}(?:\.\d{1,4}|,\d{1,2})?", re.ASCII)
# With one of these, the watch's runs would be one run, or would not be where the watch is.
REFUSED_SETTINGS = ("JOBDIR", "CAES_DATABASE_URL", "CAES_RECORD")


@dataclass(frozen=True)
class Wishes:
    """When to run, what to tell and whom, as the user wrote it."""

    every: str | None = None
    below: str | None = None
    drop: str | None = None
    back_in_stock: bool = False
    notify: Sequence[str] = ()


def define_watch(name: str, crawl: CrawlOptions, wishes: Wishes, folder: str | None) -> Definition:
    """Return a watch. Without the operator's `folder` it may name neither files nor private hosts."""
    with about("name"):
        if not (NAME.fullmatch(name := name.strip()) and name.isprintable()):
            raise CaesError(
                "A watch's name has up to 60 characters, begins with a letter or digit, and has no slash."
            )
    check_crawl(crawl, is_trusted=bool(folder))
    with about("every"):
        every = seconds_in(wishes.every) if wishes.every else None
    with about("below"):
        below = str(number_in(wishes.below, "`below` is a price such as 34.90")) if wishes.below else None
    with about("drop"):
        drop = percent_in(wishes.drop) if wishes.drop else None
    with about("notify"):
        notify = dict(checked_address(address, is_trusted=bool(folder)) for address in wishes.notify)
    return Definition(
        name, crawl, Rules(below=below, drop=drop, back_in_stock=wishes.back_in_stock), every, notify, folder
    )


def check_crawl(crawl: CrawlOptions, *, is_trusted: bool) -> None:
    entries = crawl.get("set")
    entries = entries if isinstance(entries, list) else []
    if not all("=" in entry for entry in entries):
        raise CaesError("A setting is given as NAME=VALUE.")
    given = dict(entry.split("=", 1) for entry in entries)
    if refused := [name for name in ("run", *REFUSED_SETTINGS) if name in crawl or name in given]:
        raise CaesError(
            f"A watch takes no `{refused[0]}`: each of its runs is a new one in this knowledge base."
        )
    settings = read_configuration(given)
    arguments = {one.name: crawl.get("query" if one.name == "q" else one.name) for one in fields(Arguments)}
    del arguments["logins"]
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
