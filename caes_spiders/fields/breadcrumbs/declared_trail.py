"""The trail that a page's schema.org markup gives."""

from caes_spiders.page import Page
from caes_spiders.page.declared import number_at, text_at
from caes_spiders.schema.result import Breadcrumb

MAX_TRAILS, MAX_CRUMBS = 3, 20


def declared_trails(page: Page) -> list[list[Breadcrumb]]:
    """Return the crumbs of each `BreadcrumbList`, in the order of their positions."""
    markup, trails = page.declared, []
    for listed in markup.of_type("BreadcrumbList")[:MAX_TRAILS]:
        entries = markup.parts(listed, "itemListElement")[:MAX_CRUMBS]
        trail = []
        for entry in sorted(entries, key=lambda entry: number_at(entry, "position") or 0):
            target = next(iter(markup.parts(entry, "item")), None)
            url = text_at(target, "url", "@id") if target else text_at(entry, "item", "url")
            if name := text_at(entry, "name") or text_at(target or {}, "name"):
                is_url = url is not None and url != name and " " not in url
                trail.append(Breadcrumb(name=name, url=page.absolute(url) if is_url else None))
        if trail:
            trails.append(trail)
    return trails
