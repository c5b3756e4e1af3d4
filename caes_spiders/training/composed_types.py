"""Kinds of page that the labelled sets all but lack, or that are easily taken for a list of products."""

import json
from collections.abc import Iterator
from html import escape

from caes_spiders.training.composed import ComposedExample, Composer, long_articles
from caes_spiders.training.corpus import Corpus, Example

PAGES = 440
# Each kind's page type, and URLs that it may have.
KINDS = {
    "thread_index": (
        "listing",
        ("/forum/", "/viewforum.php?f=4", "/forums/general.4/", "/c/help/5", "/latest"),
    ),
    "post_index": ("listing", ("/blog/", "/news", "/", "/category/notes/", "/tag/ideas/", "/blog/page/2/")),
    "short_article": (
        "article",
        ("/a", "/news", "/post/1", "/old-bridge", "/page", "/story.html", "/blog/tea"),
    ),
    "short_note": ("article", ()),
    "product_with_cards": ("product", ()),
    "thread_on_prices": ("forum", ("/threads/which-one.12/", "/t/help/41", "/viewtopic.php?t=7", "/x")),
    "lone_post": (
        "forum",
        ("/comments/k4f9z/old_bridge/", "/questions/41/old-bridge", "/t/help/41", "/discussion/7/tea"),
    ),
    "filtered_list": ("product_list", ("/kettles/", "/c/kitchen", "/kitchen/kettles?page=2")),
    "search_results": ("listing", ("/search?q=old+bridge", "/?s=tea", "/find")),
    "product_in_data": ("product", ()),
    "list_in_data": ("product_list", ()),
}
THREAD_PATHS = ("/threads/{}/", "/t/{}", "/viewtopic.php?t={}")


def composed_types(corpus: Corpus) -> Iterator[Example]:
    """Yield one page for each of some articles, on that article's site and so in its fold."""
    articles = long_articles(corpus)
    for number, article in enumerate(articles[len(articles) // 3 :][:PAGES]):
        composer, kind = TypeComposer(article), list(KINDS)[number % len(KINDS)]
        page_type, paths = KINDS[kind]
        url = f"https://{article.labels['site']}{composer.random.choice(paths)}" if paths else None
        labels = {"site": article.labels["site"], "page_type": page_type, "url": url}
        yield ComposedExample("composed types", article.path, labels, composer.whole(kind))


class TypeComposer(Composer):
    def whole(self, kind: str) -> str:
        """Return a page of this kind. One that a script draws may show nothing at all."""
        html = self.page(kind)
        if kind.endswith("_in_data") and self.maybe():
            script = html[html.index("<script") : html.index("</script>")]
            return f'<title>{escape(self.content[0])}</title><div id="root"></div>{script}</script>'
        return html

    def thread_index(self) -> str:
        path, is_table = self.random.choice(THREAD_PATHS), self.maybe()
        cell, rows = "td" if is_table else "div", []
        for number in range(self.random.randint(6, 25)):
            cells = (
                f'<a href="{path.format(4100 + number)}">{escape(self.words(3, 9))}</a>',
                f"by {self.link(self.words(1, 1))}",
                f"{self.random.randint(0, 90)} replies",
                f"{self.random.randint(20, 9000)} views",
                f"<time>2025-03-{number + 1:02} 14:{number + 20}</time>",
            )
            row = "".join(f"<{cell}>{text}</{cell}>" for text in cells)
            rows.append(
                f'<tr class="topic-row">{row}</tr>' if is_table else self.box("div", "thread-item", row)
            )
        head = "<tr><th>Topic<th>Started by<th>Replies<th>Views<th>Last post</tr>"
        listed = f"<table>{head}{''.join(rows)}</table>" if is_table else "".join(rows)
        return self.link("New topic") + listed + self.box("nav", "pager", self.links(1, 2))

    def post_index(self) -> str:
        more, sentences = self.link("Read more") * self.maybe(0.7), self.random.randint(1, 3)
        teasers = (
            f"{self.picture()}<h2>{self.link(self.words(4, 9))}</h2><time>March {day + 1}, 2025</time>"
            f"<p>{escape(' '.join(self.sentence() for _ in range(sentences)))}</p>{more}"
            for day in range(self.random.randint(4, 12))
        )
        return "".join(self.box("article", "post", teaser) for teaser in teasers) + self.link("Older posts")

    def short_article(self) -> str:
        return "".join(self.paragraph() for _ in range(self.random.randint(1, 5)))

    short_note = short_article

    def product_with_cards(self) -> str:
        button, is_sold_out = f"<button>{self.said('buy')}</button>", self.maybe(0.4)
        own = (
            self.picture()
            + self.box("p", "price", self.price())
            + ("<p>Sold out</p>" if is_sold_out else button)
        )
        entries = [[self.words(2, 5), self.price()] for _ in range(self.random.randint(3, 12))]
        heading = self.random.choice(("You may also like", "Related products", self.words(2, 4)))
        cards = self.cards("product", entries, button * self.maybe(0.7))
        return f"{own}{self.paragraph()}<h2>{heading}</h2>{cards}"

    def thread_on_prices(self) -> str:
        reply = self.link(self.said("reply")) * self.maybe(0.7)
        posts = (
            f'<a href="/members/{day}/">{escape(self.words(1, 1))}</a> '
            f"<time>{day + 10}.03.2025, 14:{day + 20}</time>"
            f"<p>{escape(self.words(1, 6))} {self.price()} {escape(self.words(1, 9).lower())}.</p>{reply}"
            for day in range(self.random.randint(3, 9))
        )
        return "".join(self.box("article", "message", post) for post in posts)

    def lone_post(self) -> str:
        """A question that nobody has answered, or whose answers a script fetches."""
        age = f"<time>{self.random.randint(2, 20)} hours ago</time>" * self.maybe()
        text = "".join(self.paragraph() for _ in range(self.random.randint(1, 2)))
        return self.box("div", "post", f"{self.link(self.words(1, 1))} {age}{text}<button>Share</button>")

    def filtered_list(self) -> str:
        sums = "".join(f"<div>{self.price()}</div>" for _ in range(self.random.randint(1, 2)))
        return self.box("div", "filters", self.links(0, 5) + sums) + self.product_list()

    def search_results(self) -> str:
        def snippet() -> str:
            return f"{self.words(4, 12)} {self.price() * self.maybe(0.4)} {self.words(3, 9).lower()}."

        return self.cards("result", self.entries(snippet), "")

    def product_in_data(self) -> str:
        if self.maybe():
            return self.with_data(self.marked_product(self.content[0]))
        return self.with_data({"props": {"product": {"name": self.content[0], "price": self.amount()}}})

    def list_in_data(self) -> str:
        names = [f"{self.words(3, 6)} {number}" for number in range(self.random.randint(4, 24))]
        if self.maybe():
            return self.with_data(
                {"@type": "ItemList", "itemListElement": list(map(self.marked_product, names))}
            )
        return self.with_data(
            {"props": {"products": [{"name": name, "price": self.amount()} for name in names]}}
        )

    def marked_product(self, name: str) -> dict[str, object]:
        return {"@type": "Product", "name": name, "offers": {"@type": "Offer", "price": self.amount()}}

    def amount(self) -> int:
        return self.random.randint(2, 900)

    def with_data(self, data: dict[str, object]) -> str:
        kind = "application/ld+json" if "@type" in data else "application/json"
        paragraphs = "".join(self.paragraph() for _ in range(self.random.randint(0, 2)))
        return f'{paragraphs}<script type="{kind}">{json.dumps(data)}</script>'
