"""Writes the reference from the code's own declarations. `make reference` runs it."""

import inspect
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any, get_type_hints

from fastapi.openapi.utils import get_openapi
from typer.main import get_command

import caes_spiders
from caes_spiders.classify.choice import BUILT_IN_RATES
from caes_spiders.cli import app
from caes_spiders.cli.flags import help_of
from caes_spiders.cli.mcp import Tools
from caes_spiders.export.columns import CHUNK_COLUMNS, COLUMNS
from caes_spiders.extraction.extractors import EXTRACTORS
from caes_spiders.schema import coverage
from caes_spiders.schema.catalogue import ReportRow
from caes_spiders.schema.change import Change
from caes_spiders.schema.comparison import ComparedProduct
from caes_spiders.schema.inputs import choices_of, mark_of, types_in
from caes_spiders.schema.options import LocalCrawl, WatchOptions
from caes_spiders.schema.pages import CrawledPage
from caes_spiders.schema.run import Run
from caes_spiders.schema.things import kinds
from caes_spiders.schema.watch import Alert, Watch
from caes_spiders.services.python_api import CrawlResult
from caes_spiders.settings.configuration import PREFIX, Configuration
from caes_spiders.text.data import load_data
from caes_spiders.web import api, firecrawl
from docs.reference.markdown import anchor, call, codes, members, notes, one_line, own_docstring, table

FOLDER = Path(__file__).parent
NOTICE = "<!-- Generated from the code by `make reference`. -->"
SHARED_OPTIONS = LocalCrawl.declared() | WatchOptions.declared()


def commands() -> Iterator[str]:
    yield "# Commands"
    for name, command in get_command(app).commands.items():
        yield from command_and_below(f"caes {name}", command, "##")


def command_and_below(name: str, command: Any, level: str) -> Iterator[str]:
    shared = [
        one
        for one in command.params
        if one.name in SHARED_OPTIONS and one.help == help_of(SHARED_OPTIONS[one.name])
    ]
    own = [one for one in command.params if one not in shared]
    yield f"{level} {name}"
    yield one_line(command.help)
    if own:
        yield table(
            ("Takes", "Meaning"), ((as_typed(one), one_line(one.help, by_default(one))) for one in own)
        )
    if shared:
        yield f"[Options](options.md): {codes(one.opts[0] for one in shared)}."
    for below, other in getattr(command, "commands", {}).items():
        yield from command_and_below(f"{name} {below}", other, "###")


def as_typed(parameter: Any) -> str:
    if parameter.param_type_name == "option":
        return codes(parameter.opts)
    name = parameter.name.upper() + "..." * (parameter.nargs != 1)
    return codes([name if parameter.required else f"[{name}]"])


def by_default(parameter: Any) -> str:
    return f"By default {codes([parameter.default])}." if parameter.default else ""


def options() -> Iterator[str]:
    yield "# Options and settings"
    yield (
        "An option such as `max_pages` is `--max-pages` in a command, `-a max_pages=` for"
        " `scrapy crawl search`, a keyword of `crawl()`, and a field of a request to the API."
    )
    for title, kind in (("A crawl", LocalCrawl), ("A watch", WatchOptions)):
        more = notes(kind)
        rows = (
            (
                codes(filter(None, [field.alias or name, mark_of(field, "short")])),
                one_line(field.description, more[name]),
                codes(choices_of(field)) or (field.examples and f"such as {codes(field.examples)}"),
                shown_default(None if field.is_required() else field.default),
            )
            for name, field in kind.model_fields.items()
        )
        yield f"## {title}"
        yield table(("Option", "Meaning", "Values", "Default"), rows)
    yield "## Settings"
    yield "These are read from the environment. A crawl also takes them, and Scrapy's own, with `-s`."
    more = notes(Configuration)
    rows = (
        (codes([PREFIX + name.upper()]), shown_default(field.default), more[name])
        for name, field in Configuration.model_fields.items()
    )
    yield table(("Setting", "Default", "Meaning"), rows)


def shown_default(value: object) -> str:
    return "" if value in (None, {}, []) else codes([int(value) if isinstance(value, bool) else value])


def fields() -> Iterator[str]:
    yield "# Fields"
    yield "Money is a string with a dot and no grouping. URLs are absolute, and times are ISO 8601 in UTC."
    described: set[type] = set()
    for kind in (caes_spiders.Result, CrawledPage):
        yield from with_its_parts(kind, described)
    yield "## Things"
    things = ((codes([name]), codes(kind.schema["properties"])) for name, kind in kinds().items())
    yield table(("`type`", "Values"), things)
    yield "## Extractors"
    suited = (
        (name, [kind for kind, rates in BUILT_IN_RATES.items() if name in rates]) for name in EXTRACTORS
    )
    yield table(("Extractor", "Suits by default"), ((codes([name]), codes(types)) for name, types in suited))
    yield "## Columns"
    yield f"A table has {codes(COLUMNS)}."
    yield f"With `rows=chunks` it has {codes(CHUNK_COLUMNS)}."
    for kind in (Run, Change, Watch, Alert, ComparedProduct, ReportRow):
        yield from with_its_parts(kind, described)


def with_its_parts(kind: type, described: set[type]) -> Iterator[str]:
    """Describe a class, and then those that it extends or holds, unless they have been."""
    if kind in described:
        return
    described.add(kind)
    bases = [base for base in getattr(kind, "__orig_bases__", kind.__bases__) if is_ours(base)]
    held = [part for hint in get_type_hints(kind).values() for part in types_in(hint) if is_ours(part)]

    def linked(hint: str) -> str:
        parts = [part for part in dict.fromkeys(held) if re.search(rf"\b{part.__name__}\b", hint)]
        return f"[`{hint}`](#{anchor(parts[0].__name__)})" if parts else f"`{hint}`"

    yield f"## {kind.__name__}"
    extended = (f"It has all that [{base.__name__}](#{anchor(base.__name__)}) has." for base in bases)
    yield one_line(own_docstring(kind), *extended)
    rows = ((codes([name]), linked(hint), note) for name, (hint, note) in members(kind).items())
    yield table(("Field", "Type", "Meaning"), rows)
    for part in (*bases, *held):
        yield from with_its_parts(part, described)


def is_ours(hint: object) -> bool:
    return inspect.isclass(hint) and hint.__module__.startswith("caes_spiders")


def python() -> Iterator[str]:
    yield "# Python"
    yield "Import these from `caes_spiders`. [Fields](fields.md#result) describes `Result`."
    for name in caes_spiders.__all__:
        if inspect.isfunction(function := getattr(caes_spiders, name)):
            yield from (f"## {name}", f"`{call(function)}`", inspect.getdoc(function))
    for kind in (caes_spiders.Addon, caes_spiders.Profile, CrawlResult):
        rows = [(codes([name]), note) for name, (_, note) in members(kind).items() if name != "asked"]
        for name, member in vars(kind).items():
            if kind is CrawlResult and not name.startswith("_") and name not in members(kind):
                rows.append((codes([call(member) if inspect.isfunction(member) else name]), member.__doc__))
        yield from (f"## {kind.__name__}", own_docstring(kind), rows and table(("Member", "Meaning"), rows))


def routes() -> Iterator[str]:
    yield "# Routes and tools"
    yield "`/openapi.json` on the server has the full types of the routes under `/api`."
    yield from ("## The API", table(("Route", "Takes", "Does", "Gives"), routes_of(api.router)))
    yield from (
        "## Firecrawl's API",
        table(("Route", "Takes"), (row[:2] for row in routes_of(firecrawl.router))),
    )
    tools = (
        tool for tool in vars(Tools).values() if inspect.iscoroutinefunction(tool) and tool != Tools.kept
    )
    yield from ("## MCP", table(("Tool", "Does"), ((f"`{call(tool)}`", tool.__doc__) for tool in tools)))


def routes_of(router: Any) -> Iterator[tuple[str, ...]]:
    document = get_openapi(title="CaES", version="1", routes=router.routes)

    def names_in(message: dict[str, Any]) -> list[str]:
        model = message.get("content", {}).get("application/json", {}).get("schema", {}).get("$ref", "")
        found = document["components"]["schemas"].get(model.rpartition("/")[2], {}).get("properties", {})
        return [name for name, one in found.items() if not one.get("x-local")]

    for path, operations in document["paths"].items():
        for method, operation in operations.items():
            body = operation.get("requestBody", {})
            query = [one["name"] for one in operation.get("parameters", ()) if one["in"] == "query"]
            taken = one_line(
                body and not names_in(body) and "A file as the body;", codes(query + names_in(body))
            )
            status, answer = min(operation["responses"].items())
            given = one_line(status != "200" and status, codes(names_in(answer)))
            yield f"`{method.upper()} {path}`", taken, operation.get("description"), given


def reasons() -> Iterator[str]:
    yield "# Why a URL gave no page"
    yield "## Dropped"
    drops = (
        (codes([reason]), *words)
        for reason, words in load_data("screens")["drops"].items()
        if reason != "other"
    )
    yield table(("Reason", "Cause", "What to do, in the web application"), drops)
    yield "## Passed over"
    yield table(
        ("Passed over as", "Which are"), ((codes([name]), text) for name, text in coverage.REASONS.items())
    )


def pages() -> dict[Path, str]:
    return {
        FOLDER / f"{write.__name__}.md": "\n\n".join(filter(None, [NOTICE, *write()])) + "\n"
        for write in (commands, options, fields, python, routes, reasons)
    }


if __name__ == "__main__":
    for path, text in pages().items():
        path.write_text(text, encoding="utf-8")
