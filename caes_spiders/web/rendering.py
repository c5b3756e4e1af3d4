"""Pages from templates. Every value is escaped, and only http(s) addresses become links."""

from typing import Any

from fastapi.responses import HTMLResponse, RedirectResponse
from jinja2 import Environment, PackageLoader

from caes_spiders.demo import is_sample
from caes_spiders.schema.run import Run, outcome
from caes_spiders.services.watching.messages import in_words
from caes_spiders.services.watching.rules import is_good_news
from caes_spiders.text.urls import absolute_url, site_of
from caes_spiders.web.charts import price_chart
from caes_spiders.web.wording import explain_drop, for_screen, label_of


def web_address(url: str | None) -> str | None:
    """Return an address that a browser may be sent to. The sample sites exist only inside a crawl."""
    return None if is_sample(site_of(url)) else absolute_url(None, url)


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
templates.filters.update(count="{:,}".format, for_screen=for_screen)
templates.globals.update(explain_drop=explain_drop, label_of=label_of, is_sample_run=is_sample_run)
templates.globals.update(web_address=web_address, is_sample=is_sample, outcome=outcome)
templates.globals.update(price_chart=price_chart, change_in_words=in_words, is_good_news=is_good_news)


def render(name: str, status: int = 200, /, **values: Any) -> HTMLResponse:
    return HTMLResponse(templates.get_template(f"{name}.html").render(values), status)


def see(path: str) -> RedirectResponse:
    return RedirectResponse(path, 303)
