"""What the sample web answers with: a status, a content type and a body."""

from collections.abc import Iterable
from typing import Any

from jinja2 import Environment, PackageLoader

from caes_spiders.demo.assortment import catalogue

Answer = tuple[int, str, str]

SITEMAPS = "http://www.sitemaps.org/schemas/sitemap/0.9"
templates = Environment(loader=PackageLoader(__package__), autoescape=True, trim_blocks=True)


def page(name: str, /, **facts: Any) -> Answer:
    return 200, "text/html; charset=utf-8", templates.get_template(f"{name}.html").render(catalogue() | facts)


def missing(status: int) -> Answer:
    return status, *page("notice", title="Page not found", text="Sorry, this page does not exist.")[1:]


def sitemap(origin: str, paths: Iterable[str], *, is_index: bool = False) -> Answer:
    root, entry = ("sitemapindex", "sitemap") if is_index else ("urlset", "url")
    entries = "".join(f"<{entry}><loc>{origin}{path}</loc></{entry}>" for path in paths)
    return 200, "application/xml", f'<{root} xmlns="{SITEMAPS}">{entries}</{root}>'
