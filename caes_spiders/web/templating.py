"""Pages from templates. Every value is escaped, and only http(s) URLs become links."""

from typing import Any
from uuid import uuid4

from fastapi.responses import HTMLResponse, RedirectResponse
from jinja2 import Environment, PackageLoader

from caes_spiders.demo import is_sample
from caes_spiders.schema.coverage import REASONS, coverage_in_words
from caes_spiders.schema.errors import BusyError, CaesError, LimitError, NotStoredError, UnavailableError
from caes_spiders.schema.inputs import choices_of, kind_of, mark_of
from caes_spiders.schema.options import CrawlOptions, ExtractOptions, MapOptions, WatchOptions
from caes_spiders.schema.result import OFFER_FIELDS, SURE, Product
from caes_spiders.schema.run import Run, outcome
from caes_spiders.services.drop_advice import explain_drop
from caes_spiders.services.watching.messages import in_words
from caes_spiders.services.watching.rules import is_good_news
from caes_spiders.text.data import load_data
from caes_spiders.text.urls import absolute_url, site_of
from caes_spiders.web.line_chart import price_chart
from caes_spiders.web.screen_wording import OPTIONS, for_screen, options_in_words
from caes_spiders.web.transfers import installed_formats

STATUSES = {NotStoredError: 404, BusyError: 409, LimitError: 429, UnavailableError: 503}


def status_of(error: CaesError | None) -> int:
    return next((code for kind, code in STATUSES.items() if isinstance(error, kind)), 422) if error else 200


def link_target(url: str | None) -> str | None:
    """Return a URL that a browser may be sent to. The sample sites exist only inside a crawl."""
    return None if is_sample(site_of(url)) else absolute_url(None, url)


def unsure_fields(product: Product) -> list[str]:
    return [name for name in OFFER_FIELDS if product["confidence"].get(name, 1) < SURE]


def is_sample_run(run: Run) -> bool:
    arguments = run["arguments"]
    starts = [*map(site_of, arguments.get("urls", ())), arguments.get("site")]
    return arguments.get("engine") == "demo" or any(map(is_sample, starts))


templates = Environment(
    loader=PackageLoader(__package__),
    autoescape=True,
    trim_blocks=True,
    lstrip_blocks=True,
    finalize=lambda value: "" if value is None else value,
)
templates.filters["words"] = lambda name: (name or "").replace("_", " ")
templates.filters["moment"] = lambda time: f"{time[:10]} {time[11:16]}"
templates.filters["with_choices"] = lambda known, option: known | {one: one for one in choices_of(option)}
templates.tests["typed_in"] = lambda name, form: form[name] not in ("", OPTIONS[name].default)
templates.filters.update(count="{:,}".format, for_screen=for_screen, options_in_words=options_in_words)
templates.globals.update(explain_drop=explain_drop, options=OPTIONS, is_sample_run=is_sample_run)
templates.globals.update(choices_of=choices_of, kind_of=kind_of, mark_of=mark_of, words=load_data("screens"))
templates.globals.update(crawl_options=CrawlOptions.declared(), extract_options=ExtractOptions.declared())
templates.globals.update(map_options=MapOptions.declared(), watch_options=WatchOptions.declared())
templates.globals["installed_formats"] = installed_formats
templates.globals.update(unsure_fields=unsure_fields, new_form_id=lambda: uuid4().hex)
templates.globals.update(link_target=link_target, is_sample=is_sample, outcome=outcome)
templates.globals.update(coverage_in_words=coverage_in_words, passed_over_reasons=REASONS)
templates.globals.update(price_chart=price_chart, change_in_words=in_words, is_good_news=is_good_news)


def render(name: str, status: int = 200, /, **values: Any) -> HTMLResponse:
    return HTMLResponse(templates.get_template(f"{name}.html").render(values), status)


def see(path: str) -> RedirectResponse:
    return RedirectResponse(path, 303)
