"""`caes fields`: teach a field by one example, or correct a product's."""

import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer
from typer import Argument, Option

from caes_spiders.cli.lessons import add_exchange, teaching
from caes_spiders.cli.output import AsJson, print_json, print_table, say, shown
from caes_spiders.cli.stored import page_named, reading
from caes_spiders.schema.errors import CaesError, NotStoredError

if TYPE_CHECKING:
    from caes_spiders.page import Page

app = typer.Typer(name="fields")

Name = Annotated[
    str, Argument(help="Any name; or price, name, stock or another field of a product, to correct it.")
]


@app.callback(invoke_without_command=True)
def list_fields(context: typer.Context, as_json: AsJson = False) -> None:
    """List the fields that you have taught, and teach more."""
    from caes_spiders.store.lessons.field_status import field_statuses, loss_notices

    if context.invoked_subcommand:
        return
    with reading() as connection:
        statuses = field_statuses(connection)
    if as_json:
        print_json(statuses)
        return
    rows = (
        [
            one["name"],
            one["site"] or "any",
            one["examples"][-1]["value"][:60],
            f"{one['found']} of {one['pages']} pages",
        ]
        for one in statuses
    )
    print_table(["Field", "Site", "Example", "Found on"], rows, "You have taught no field.")
    for notice in loss_notices(statuses):
        say(notice)


@app.command()
def teach(
    name: Name,
    page: Annotated[str, Argument(help="A page's address, a stored page's number, or an HTML file.")],
    value: Annotated[str, Argument(help="The value, as that page shows it.")],
    url: Annotated[str | None, Option(help="The address that a file was saved from.")] = None,
    only_try: Annotated[bool, Option("--try", help="Show what it would get, and save nothing.")] = False,
    yes: Annotated[bool, Option("--yes", "-y", help="Save without asking.")] = False,
    as_json: AsJson = False,
) -> None:
    """Learn where a value stands on one page, and read it from the site's other pages."""
    from caes_spiders.teach.fields import example_on, save_example, try_example

    taught_on = example_page(page, url)
    with teaching() as (database, base):
        with database.read() as connection:
            example = example_on(connection, taught_on, name, value)
            tried = try_example(connection, base, example)
        if not as_json:
            rows = ([one["value"] or "-", one["was"], one["url"]] for one in tried)
            print_table(
                [example.name, "Until now", "Page"], rows, "No page of this site is stored to try it on."
            )
        asks = sys.stdin.isatty() and not yes and not as_json
        saves = not only_try and (not asks or typer.confirm("Save it?", default=True))
        left = save_example(database, base, example) if saves else 0
    if as_json:
        print_json({"name": example.name, "site": example.site, "saved": saves, "pages": tried})
    else:
        say(
            f"Saved. Crawls of {example.site or 'any site'} now read {example.name}."
            if saves
            else "Nothing is saved."
        )
    mention_rest(left)


@app.command()
def remove(
    name: str,
    site: Annotated[str | None, Option(help="Only on this site.")] = None,
    page: Annotated[str | None, Option(help="Only the example on the page at this address.")] = None,
) -> None:
    """Take a field or a correction back."""
    from caes_spiders.teach.fields import remove_field
    from caes_spiders.text.urls import site_named

    with teaching() as (database, base):
        left = remove_field(database, base, name, site and site_named(site), page)
    say(f"Removed {name}.")
    mention_rest(left)


def mention_rest(count: int) -> None:
    if count:
        typer.echo(
            f"{count} older stored pages are as they were. `caes reanalyse` reaches them too.", err=True
        )


def example_page(name: str, url: str | None) -> "Page":
    """Return a saved or a stored page. An address that is not stored yet is fetched."""
    from caes_spiders.cli.crawl import crawl_here
    from caes_spiders.cli.saved_files import UNREADABLE, html_in, opened
    from caes_spiders.page import Page
    from caes_spiders.schema.pages import CrawledPage
    from caes_spiders.teach.fields import stored_page

    is_address = name.lower().startswith(("http://", "https://"))
    if not is_address and not name.isdecimal():
        try:
            with opened(Path(name)) as file:
                return Page(html_in(file), url)
        except UNREADABLE as error:
            raise CaesError(f"{name} is no address, stored page's number or readable file.") from error
    try:
        with reading() as connection:
            return stored_page(connection, page_named(name))
    except NotStoredError:
        if not is_address:
            raise
    fetched: list[CrawledPage] = []
    drops = crawl_here({"urls": name, "max_pages": 1}, {}, fetched.append, None)
    if not fetched:
        raise CaesError(f"The page was dropped: {shown(drops[0] if drops else 'cancelled')}.")
    with reading() as connection:
        return stored_page(connection, fetched[0].url)


add_exchange(app, "fields")
