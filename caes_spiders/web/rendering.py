"""Pages from templates. Every value is escaped, and only http(s) addresses become links."""

from collections.abc import Mapping, Sequence
from datetime import datetime
from typing import Any

from fastapi.responses import HTMLResponse, RedirectResponse
from jinja2 import Environment, PackageLoader

from caes_spiders.demo import is_sample
from caes_spiders.page.urls import absolute_url, site_of
from caes_spiders.schema.run import outcome

CHART_WIDTH, CHART_HEIGHT, CHART_MARGIN = 96, 26, 4


def web_address(url: str | None) -> str | None:
    """Return an address that a browser may be sent to. The sample sites exist only inside a crawl."""
    return None if is_sample(site_of(url)) else absolute_url(None, url)


def chart_points(history: Sequence[Mapping[str, str]]) -> list[tuple[float, float]]:
    """Return a price history as points of a small chart, with time running to the right."""

    def spread(values: list[float], length: int) -> list[float]:
        low, span = min(values), max(values) - min(values)
        shares = [(value - low) / span if span else 0.5 for value in values]
        return [round(CHART_MARGIN + share * (length - 2 * CHART_MARGIN), 1) for share in shares]

    if len(history) < 2:
        return []
    times = spread([datetime.fromisoformat(point["seen_at"]).timestamp() for point in history], CHART_WIDTH)
    return list(zip(times, spread([-float(point["price"]) for point in history], CHART_HEIGHT), strict=True))


templates = Environment(
    loader=PackageLoader(__package__),
    autoescape=True,
    trim_blocks=True,
    lstrip_blocks=True,
    finalize=lambda value: "" if value is None else value,
)
templates.filters["words"] = lambda name: (name or "").replace("_", " ")
templates.filters["moment"] = lambda time: f"{time[:10]} {time[11:16]}"
templates.globals.update(
    web_address=web_address, chart_points=chart_points, is_sample=is_sample, outcome=outcome
)


def render(name: str, status: int = 200, /, **values: Any) -> HTMLResponse:
    return HTMLResponse(templates.get_template(f"{name}.html").render(values), status)


def see(path: str) -> RedirectResponse:
    return RedirectResponse(path, 303)
