"""What a user says of a watch, checked before it is stored."""

import os
import re
from collections.abc import Mapping
from contextlib import chdir, nullcontext
from dataclasses import replace
from decimal import Decimal
from pathlib import Path
from typing import Any, cast

from caes_spiders.crawling.downloads.browser.steps import is_inline, steps_of
from caes_spiders.schema.errors import CaesError, about
from caes_spiders.schema.options import (
    CrawlOptions,
    LocalCrawl,
    LocalWatch,
    NewWatch,
    WatchEdit,
    WatchOptions,
    settings_in,
)
from caes_spiders.schema.watch import Rules
from caes_spiders.services.client_limits import check_limits
from caes_spiders.services.watching.crawls import FILES, is_file
from caes_spiders.services.watching.notify_urls import checked_notify_url
from caes_spiders.services.watching.periods import seconds_in
from caes_spiders.settings.configuration import read_configuration
from caes_spiders.spiders.arguments import read_arguments
from caes_spiders.store.user_profile import profile_for
from caes_spiders.store.watches import Definition
from caes_spiders.text.money.amounts import NUMBER, amount_of

NAME = re.compile(r"\w[^/\\]{0,59}")
# Three digits after a lone comma or point might be thousands, or decimals.
DOUBTFUL = re.compile(r"[1-9]\d{0,2}[.,]\d{3}")
# A number, with a currency or a percent sign before or after it.
TYPED_AMOUNT = re.compile(
    rf"(?:[^\d\s.,-]{{1,4}}\.?\s?)?({NUMBER.pattern})(?:[.,]-)?\s?(?![kKmM]$)(?:[^\d\s]{{1,5}})?"
)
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
    stored = {"query" if name == "q" else name: value for name, value in crawl.items()}
    return Definition(options.name, stored, *schedule_of(options), notify_urls_of(options, folder), folder)


def edited_watch(watch: Definition, edit: WatchEdit, folder: str | None) -> Definition:
    """Return a watch with some options changed. `folder` is the operator's, and None over HTTP."""
    given = edit.model_dump(include=edit.model_fields_set - {"name", "unset"}, by_alias=True)
    unset = [name.lstrip("-").replace("-", "_").replace("query", "q") for name in edit.unset]
    if unknown := [name for name in unset if name not in LocalWatch.declared() or name == "name"]:
        with about("unset"):
            raise CaesError(f"A watch has no option {unknown[0][:40]!r} to take away.")
    if folder and watch.folder not in (None, folder):
        given |= {
            name: in_folder(folder, name, given[name]) for name in given.keys() & {"urls", "output", *FILES}
        }
    crawl = {"q" if name == "query" else name: value for name, value in watch.crawl.items()}
    before = {**crawl, **watch.rules, "name": watch.name, "every": watch.every, "notify": list(watch.notify)}
    options = LocalWatch.of({name: value for name, value in before.items() if name not in unset} | given)
    if not (reaching := sorted({*given, *unset} & {*LocalCrawl.declared(), "notify"})):
        rules, every = schedule_of(options)
        return replace(watch, rules=rules, every=every)
    if watch.folder and not folder:
        with about(reaching[0]):
            raise CaesError(f"This watch was added on the command line, so change its `{reaching[0]}` there.")
    if not watch.folder:
        check_limits(options)
    with chdir(watch.folder) if watch.folder and Path(watch.folder).is_dir() else nullcontext():
        return define_watch(options, watch.folder)


def in_folder(folder: str, name: str, value: Any) -> Any:
    """Return an option with its files' whole paths, since the watch runs in another folder."""
    if name == "output":
        return [os.path.join(folder, one) for one in value]  # noqa: PTH118 - keeps a folder's last slash
    return str(Path(folder, value)) if is_file(value) else value


def schedule_of(options: WatchOptions) -> tuple[Rules, int | None]:
    with about("every"):
        period = f"{options.every}s" if isinstance(options.every, int) else options.every
        every = seconds_in(period) if period else None
    with about("below"):
        below = options.below and str(number_in(options.below, "`below` is a price such as 34.90"))
    with about("drop"):
        drop = percent_in(options.drop) if options.drop else None
    rules = options.model_dump(include=set(Rules.__annotations__)) | {"below": below, "drop": drop}
    return cast(Rules, rules), every


def notify_urls_of(options: WatchOptions, folder: str | None) -> dict[str, str]:
    with about("notify"):
        return dict(checked_notify_url(url, is_trusted=bool(folder)) for url in options.notify)


def check_crawl(crawl: Mapping[str, Any], *, is_trusted: bool) -> None:
    given = settings_in(crawl.get("set", []))
    if refused := [name for name in ("run", *REFUSED_SETTINGS) if name in crawl or name in given]:
        raise CaesError(
            f"A watch takes no `{refused[0]}`: each of its runs is a new one in this knowledge base."
        )
    settings, arguments = read_configuration(given), LocalCrawl.of(crawl).given(CrawlOptions)
    checked = read_arguments(
        arguments, settings.services, profile_for(settings, None), allow_files=is_trusted
    )
    steps = steps_of(checked, is_trusted=is_trusted).values() if is_inline(checked.actions or "") else ()
    with about("actions"):
        if any(step.verb == "fill" for some in steps for step in some):
            raise CaesError(
                "A watch would store what these steps type. Give it a file, with `caes watch add`."
            )


def number_in(text: str, rule: str) -> Decimal:
    typed = TYPED_AMOUNT.fullmatch(text.strip())
    if not typed or DOUBTFUL.fullmatch(typed[1]) or not (number := amount_of(typed[1])):
        raise CaesError(f"{rule}, not {text[:40]!r}.")
    return number


def percent_in(text: str) -> float:
    rule = "`drop` is a percentage above 0 and under 100, such as 10"
    if (percent := number_in(text.strip().removesuffix("%"), rule)) >= 100:
        raise CaesError(f"{rule}, not {text[:40]!r}.")
    return float(percent)
