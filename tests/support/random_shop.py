"""Tiny shops that mix, by a seed, the habits which have misled crawls of whole shops."""

import json
import random
import secrets
import time
from dataclasses import dataclass
from datetime import date, timedelta
from urllib.parse import parse_qsl, urlencode, urlsplit

from tests.support.generated_shop import sitemap
from tests.support.loopback import redirect

NAMES = ("Alder", "Birch", "Cedar", "Dunlin", "Elder", "Fern", "Gorse", "Hazel", "Iris", "Juniper")
KINDS = ("Teapot", "Kettle", "Lamp", "Satchel", "Blanket")
CATEGORIES = ("kitchen", "gifts", "garden", "bag", "basket", "coffee/filter", "outlet")
# Each habit's choices. The first is the plain one.
HABITS = {
    "urls": ("hosted", "flat", "unnamed", "script", "nested"),
    "markup": (True, False),
    "sitemap": ("none", "none", "whole", "lacking", "stale", "orphan"),
    "paging": ("page", "path", "start"),
    "last_page": ("ends", "ends", "empty for ever", "repeats for ever"),
    "claim": (None, "{total} products", "Showing {first}–{last} of {total} results"),
    "token": (None, None, None, None, "sid", "sess", "s", "vk7"),
    "facet": (None, None, "color", "selected", "sort"),
    "reviews": (False, False, True),
    "sizes": (False, False, True),
    "home": ("text", "one card", "cards"),
    "sale": (False, False, True),
    "calendar": (None, None, None, "/events/{day}", "/day?d={number}"),
    "account": (False, True),
    "fault": (*[None] * 14, "refuses", "notice", "login", "broken list", "load more"),
}
PAGE = """<!doctype html><html lang="en"><head><meta charset="utf-8"><title>{title} | Wren</title>{head}</head><body>
<header><nav><ul>{menu}</ul></nav></header><main>{main}</main><footer><p>All rights reserved.</p></footer></body></html>"""
CARD = """<li class="product-card"><a href="{url}"><img src="/i/{slug}.jpg" alt=""></a><h3><a href="{url}">{name}</a></h3>
<span class="price">€{price}</span></li>"""
PROSE = "<p>We are a small family business by the river, and have packed every parcel ourselves since we opened.</p>"
LOGIN = """<h1>Sign in</h1><form method="post"><input name="email"><input type="password" name="password">
<button>Sign in</button></form>"""


@dataclass(frozen=True)
class Item:
    number: int
    name: str
    price: str
    category: str | None
    sizes: tuple["Item", ...] = ()

    @property
    def slug(self):
        return "-".join(self.name.lower().replace("-", " ").split())


class RandomShop:
    """It serves as the routes of a loopback site. `habits` overrule the seed's."""

    def __init__(self, seed, **habits):
        draw = random.Random(seed)
        self.habits = {name: draw.choice(choices) for name, choices in HABITS.items()} | habits
        vars(self).update(self.habits)
        self.only = draw.choice(("product", "product", None))
        self.parameter = draw.choice(("show", "view", "id", "x"))
        self.page_size, self.patience = draw.randint(2, 4), draw.randint(4, 9)
        self.categories = draw.sample(CATEGORIES, draw.randint(1, 2))
        prices = [f"{draw.randint(8, 60)}.{draw.choice(('00', '50', '95'))}" for _ in range(4)]
        self.items = [
            Item(
                101 + n,
                f"{name} {draw.choice(KINDS)}",
                draw.choice(prices),
                self.categories[n % len(self.categories)],
            )
            for n, name in enumerate(draw.sample(NAMES, draw.randint(3, 6)))
        ]
        if self.sizes:
            sizes = (
                Item(201 + n, f"Osprey Shirt - {size}", f"{70 + n}.00", None)
                for n, size in enumerate(("Small", "Large"))
            )
            self.items.append(Item(200, "Osprey Shirt", "70.00", self.categories[0], tuple(sizes)))
        if self.sitemap == "orphan":
            self.items.append(Item(300, "Quill Mirror", "88.00", None))
        if self.fault == "load more":
            self.claim = self.claim or HABITS["claim"][1]
        self.pages = [page for item in self.items for page in (item, *item.sizes)]
        self.requests, self.was_faulty = 0, False

    @property
    def offers(self):
        """The name and the price of all that it sells. A size is named as a sheet of offers names it."""
        sold = [item for item in self.pages if not item.sizes]
        return sorted((item.name.replace("- ", "(") + ")" * ("-" in item.name), item.price) for item in sold)

    def product_path(self, item, category=None):
        category = category or item.category or self.categories[0]
        return {
            "hosted": f"/products/{item.slug}",
            "flat": f"/{item.slug}.html",
            "unnamed": f"/zz/{item.slug}_{item.number}/",
            "script": f"/shop.php?{self.parameter}={item.number}",
            "nested": f"/{category}/{item.slug}/",
        }[self.urls]

    def list_path(self, category, page=1):
        path = {
            "hosted": f"/collections/{category}",
            "script": f"/shop.php?cat={category.replace('/', '-')}",
        }.get(self.urls, f"/{category}/")
        if page == 1:
            return path
        if self.paging == "path" and "?" not in path:
            return f"{path.rstrip('/')}/page/{page}/"
        return joined(
            path, f"start={(page - 1) * self.page_size}" if self.paging == "start" else f"page={page}"
        )

    def review_path(self, item):
        return (
            f"/review.php?item={item.number}"
            if self.urls == "script"
            else f"{self.product_path(item).removesuffix('.html').rstrip('/')}/reviews/add/"
        )

    def day_path(self, number):
        return self.calendar.format(day=date(2030, 1, 1) + timedelta(number), number=number)

    def link(self, path):
        return joined(path, f"{self.token}={secrets.token_hex(6)}") if self.token else path

    def framed(self, title, main, head=""):
        entries = {self.list_path(name): name.title() for name in self.lists} | {"/about": "About us"}
        entries |= {"/account": "Account", "/cart": "Cart"} if self.account else {}
        entries |= {self.day_path(0): "What is on"} if self.calendar else {}
        menu = "".join(f'<li><a href="{self.link(path)}">{text}</a></li>' for path, text in entries.items())
        return PAGE.format(title=title, head=head, menu=menu, main=main)

    @property
    def lists(self):
        lists = {name: [item for item in self.items if item.category == name] for name in self.categories}
        return lists | ({"sale": [item for item in self.items if item.category][::2]} if self.sale else {})

    def cards(self, items, category=None):
        cards = (
            CARD.format(
                url=self.link(self.product_path(item, category)),
                slug=item.slug,
                name=item.name,
                price=item.price,
            )
            for item in items
        )
        return f'<ul class="product-grid">{"".join(cards)}</ul>'

    def list_page(self, category, page, facet):
        items, size = self.lists[category][:: -1 if facet == "a" else 2 if facet else 1], self.page_size
        last = -(-len(items) // size)
        start = ((min(page, last) if self.last_page == "repeats for ever" else page) - 1) * size
        shown = items[start : start + size]
        claim = (self.claim or "").format(first=start + 1, last=start + len(shown), total=len(items))
        main = f"<h1>{category.title()}</h1><p>{claim * bool(shown)}</p>"
        for value in ("a", "b", "c", "d") * bool(self.facet):
            main += f'<a href="{self.link(joined(self.list_path(category), f"{self.facet}={value}"))}">Option {value}</a> '
        main += self.cards(shown, category) if shown else "<p>There is nothing more to show on this page.</p>"
        if self.fault == "load more" and last > 1:
            self.was_faulty = True
            main += "<button>Load more</button>"
        elif page < last or self.last_page != "ends":
            following = self.list_path(category, page + 1)
            following = joined(following, f"{self.facet}={facet}") if facet else following
            main += f'<nav class="pagination"><a rel="next" href="{self.link(following)}">Next</a></nav>'
        return self.framed(category.title(), main)

    def product_page(self, item, more):
        offer = {"@type": "Offer", "price": item.price, "priceCurrency": "EUR"}
        markup = json.dumps({"@type": "Product", "name": item.name, "offers": offer})
        sizes = "".join(
            f'<a href="{self.link(self.product_path(size))}">{size.name}</a><br>' for size in item.sizes
        )
        main = f"""<div class="product-detail"><img src="/i/{item.slug}.jpg"><h1>{item.name}</h1><p class="price">€{item.price}</p>
        <p class="stock">In stock</p>{sizes or '<button class="add-to-cart">Add to cart</button>'}{more}</div>"""
        return self.framed(
            item.name, main, f'<script type="application/ld+json">{markup}</script>' * self.markup
        )

    def description(self, item):
        review = f'<a href="{self.link(self.review_path(item))}">Write a review</a>' * self.reviews
        return f'<h2>Description</h2><p class="description">The {item.name} comes with a warranty of two years.</p>{review}'

    def sitemap_of(self, origin):
        pages = self.pages[:-2] if self.sitemap == "lacking" else self.pages
        pages = [*pages, *[Item(400, "Old Stool", "1.00", None)] * (self.sitemap == "stale")]
        return sitemap(origin + path for path in ("/", "/about", *map(self.product_path, pages)))

    def get(self, *_):
        return self.answer

    def answer(self, request):
        self.requests += 1
        time.sleep(random.random() / 200)  # So that replies overtake each other.
        if self.fault in ("refuses", "notice") and self.requests > self.patience:
            self.was_faulty = True
            return (
                (403, {}, "")
                if self.fault == "refuses"
                else self.framed("Wren", "<h1>Un moment</h1><p>Nous revenons bientôt.</p>")
            )
        parts = urlsplit(request.path)
        fields = {name: value for name, value in parse_qsl(parts.query) if name != self.token}
        facet = fields.pop(self.facet, None)
        path = joined(parts.path, urlencode(fields))
        if path == "/sitemap.xml" and self.sitemap != "none":
            return self.sitemap_of(f"http://{request.hit.headers['host']}")
        return self.shop_page(path, facet) or self.other_page(path) or (404, {}, "")

    def shop_page(self, path, facet):
        for item in self.pages:
            if path in (self.product_path(item), self.product_path(item, "sale")):
                if self.fault == "login" and item in self.items[:3]:
                    self.was_faulty = True
                    return redirect(f"/login?next={item.number}")
                return self.product_page(item, self.description(item))
            if path == self.review_path(item):
                return self.product_page(
                    item, "<h2>Leave a review</h2><form><textarea></textarea><button>Save</button></form>"
                )
        for category, page in ((name, page) for name in self.lists for page in range(1, 60)):
            if path == self.list_path(category, page):
                if self.fault == "broken list" and category == self.categories[-1]:
                    self.was_faulty = True
                    return 503, {}, ""
                return self.list_page(category, page, facet)
        return None

    def other_page(self, path):
        if path == "/":
            featured = {"text": [], "one card": self.items[:1], "cards": self.items[:3]}[self.home]
            return self.framed("Welcome", f"<h1>Welcome</h1>{PROSE}{self.cards(featured)}")
        for number in range(1000) if self.calendar and path[:4] == self.calendar[:4] else ():
            if path == self.day_path(number):
                following = f'<a href="{self.link(self.day_path(number + 1))}">Next day</a>'
                return self.framed(
                    "What is on",
                    f"<h1>Day {number}</h1><p>Nothing is planned for day {number}.</p>{following}",
                )
        if path.startswith("/login"):
            return self.framed("Sign in", LOGIN)
        return {
            "/about": self.framed("About us", f"<article><h1>About us</h1>{PROSE}</article>"),
            "/account": redirect("/login?next=account"),
            "/cart": self.framed(
                "Your cart", "<h1>Your cart</h1><p>Your cart is empty.</p><p>Total: €0.00</p>"
            ),
        }.get(path)


def joined(path, query):
    return f"{path}{'&' if '?' in path else '?'}{query}" if query else path
