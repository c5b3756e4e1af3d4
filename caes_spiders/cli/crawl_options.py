"""The options of `caes crawl`, whatever they are, as values that a watch can store and hand back."""

import inspect
from collections.abc import Callable, Mapping
from typing import Any, TypeVar

import typer
from typer.main import get_command

from caes_spiders.cli import crawl
from caes_spiders.schema.watch import CrawlOptions

Command = TypeVar("Command", bound=Callable[..., None])


def with_crawl_options(command: Command) -> Command:
    """Give a command, in place of its `**options`, all the parameters of `caes crawl` that it lacks."""
    own = {
        name: one
        for name, one in inspect.signature(command).parameters.items()
        if one.kind != one.VAR_KEYWORD
    }
    added = [one for name, one in inspect.signature(crawl.crawl).parameters.items() if name not in own]
    parameters = [one.replace(kind=one.KEYWORD_ONLY) for one in (*own.values(), *added)]
    command.__signature__ = inspect.Signature(parameters)  # type: ignore[attr-defined]
    command.__annotations__ = {one.name: one.annotation for one in parameters}
    return command


def crawl_command() -> Any:
    app = typer.Typer(add_completion=False, rich_markup_mode=None)
    app.command()(crawl.crawl)
    return get_command(app)


def stored_name(parameter: Any) -> str:
    return str(max(parameter.opts, key=len)).lstrip("-").replace("-", "_")


def stored_options(values: Mapping[str, Any]) -> CrawlOptions:
    """Return the values that differ from the defaults, by the options' long names."""
    options: CrawlOptions = {}
    for parameter in crawl_command().params:
        value = values.get(parameter.name)
        if value not in (None, [], parameter.default):
            plain = value if isinstance(value, int | float) else str(value)
            options[stored_name(parameter)] = list(map(str, value)) if isinstance(value, list) else plain
    return options


def crawl_with(options: CrawlOptions) -> None:
    """Run `caes crawl` as if these options had been typed."""
    command, words = crawl_command(), list[str]()
    for parameter in command.params:
        value, flag = options.get(stored_name(parameter)), max(parameter.opts, key=len)
        if value is None or not flag.startswith("-"):
            continue
        if isinstance(value, bool):
            words += [flag] if value else parameter.secondary_opts
        elif isinstance(value, list):
            words += [f"{flag}={one}" for one in (value if parameter.multiple else [" ".join(value)])]
        else:
            words.append(f"{flag}={value}")
    command.main([*words, "--", str(options.get("query", ""))], "caes crawl")
