"""Shops of any size and build, as routes for a loopback site."""

import gzip
import secrets
from dataclasses import dataclass

from tests.support import pages

CATEGORIES = ("kettles", "toasters", "mixers")
LIST_SIZE = 8
# The paths of a product, a category, a post and an information page.
STYLES = {
    "hosted": ("/products/{}", "/collections/{}", "/blogs/news/{}", "/pages/{}"),
    "flat": ("/{}.html", "/{}.html", "/{}", "/{}"),
    "unnamed": ("/zz/{}", "/yy/{}", "/xx/{}", "/ww/{}"),
}
TRAPS = (
    "/cart", "/account/login", "/search?q=a", "/calendar/2026/12", "/?add-to-cart=3", "/manual.pdf",
    "?color=red", "?filter.size=L", "?sort=price", "?utm_source=menu", "http://elsewhere.invalid/",
)  # fmt: skip


def sitemap(urls, root="urlset", entry="url"):
    entries = "".join(f"<{entry}><loc>{url}</loc></{entry}>" for url in urls)
    body = (
        f'<?xml version="1.0"?><{root} xmlns="http://www.sitemaps.org/schemas/sitemap/0.9">{entries}</{root}>'
    )
    return 200, {"Content-Type": "application/xml"}, body


@dataclass
class Shop:
    size: int = 24
    style: str = "hosted"
    sitemaps: str = "index"
    """`index`, `single`, `none`, `stale` (it lists half, and some that are gone) or `behind` (it lists half)."""
    posts: int = 20
    link: str = "{path}?_pos=1&_sid={token}"
    """How a list spells a product's `path`. It may also use its `category` and a `token`."""

    def path(self, kind, name):
        return STYLES[self.style][("product", "category", "post", "page").index(kind)].format(name)

    @property
    def products(self):
        return [self.path("product", f"orla-kettle-k{n}") for n in range(1, self.size + 1)]

    def framed(self, html):
        menu = [
            *(self.path("category", name) for name in CATEGORIES),
            self.path("page", "about"),
            "/blog",
            *TRAPS,
        ]
        links = "".join(f'<li><a href="{link}">Menu</a></li>' for link in menu)
        return f"{html[: html.index('<ul>')]}<ul>{links}</ul>{html[html.index('</nav>') :]}".replace(
            "/terms", "/"
        )

    def routes(self, origin):
        posts = [self.path("post", f"how-we-brew-{'tea' * n}") for n in range(1, self.posts + 1)]
        categories = [self.path("category", name) for name in CATEGORIES]
        html = {
            path: pages.product(f"Orla Kettle K{n}", f"{n}9.90", sku=f"K-{n}")
            for n, path in enumerate(self.products, 1)
        }
        html |= {path: pages.article(f"How we brew, part {n}") for n, path in enumerate(posts)}
        html[self.path("page", "about")] = pages.article("About us")
        html["/blog"] = pages.framed(
            "Blog", "".join(f'<p><a href="{path}">How we brew</a></p>' for path in posts)
        )
        html["/"] = pages.article("Welcome to Orla")
        for place, category in enumerate(categories):
            numbers = range(place + 1, self.size + 1, len(CATEGORIES))
            for page, start in enumerate(range(0, len(numbers), LIST_SIZE), 1):
                following = f"{category}?page={page + 1}" if start + LIST_SIZE < len(numbers) else None
                parts = {"category": CATEGORIES[place], "token": secrets.token_hex(4)}
                link = self.link.format(path=self.path("product", "orla-kettle-k{}"), **parts)
                html[f"{category}?page={page}" if page > 1 else category] = pages.product_list(
                    numbers[start : start + LIST_SIZE], following, link
                )
        # A product also answers under each category's name.
        html |= {f"/{name}{path}": html[path] for name in CATEGORIES for path in self.products}
        listed = self.products if self.sitemaps in ("index", "single") else self.products[::2]
        listed += [self.path("product", f"old-kettle-k{n}") for n in range(3)] * (self.sitemaps == "stale")
        kinds = {
            "products": listed,
            "collections": categories,
            "blogs": posts,
            "pages": ["/", self.path("page", "about")],
        }
        return {path: self.framed(page) for path, page in html.items()} | self.sitemap_routes(origin, kinds)

    def sitemap_routes(self, origin, kinds):
        if self.sitemaps == "none":
            return {}
        if self.sitemaps != "index":
            return {
                "/sitemap.xml": sitemap(origin + path for paths in reversed(kinds.values()) for path in paths)
            }
        routes = {
            f"/sitemap_{kind}_1.xml.gz": (
                200,
                {"Content-Type": "application/gzip"},
                gzip.compress(sitemap(origin + path for path in paths)[2].encode()),
            )
            for kind, paths in kinds.items()
        }
        index = sitemap([origin + path for path in routes], "sitemapindex", "sitemap")
        return routes | {
            "/maps.xml": index,
            "/robots.txt": (200, {}, f"User-agent: *\nSitemap: {origin}/maps.xml"),
        }
