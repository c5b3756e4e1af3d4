"""Small lists in many layouts, composed so that each card's title, prices and stock are known.

The labelled lists give no former price and no stock, and few of their records span several rows.
"""

from collections.abc import Iterator
from html import escape
from typing import Any

from caes_spiders.text.data import load_data
from caes_spiders.training.composed import ComposedExample, Composer, long_articles
from caes_spiders.training.corpus import Corpus, Example

PAGES = 150
# The element around a list, and the layout of each record.
LAYOUTS = (
    ("ul", '<li class="{card}">{picture}<h3>{link}</h3>{note}{price}{stock}</li>'),
    ("div", '<div class="{card}">{picture}{stock}{note}<div>{link}</div>{price}</div>'),
    (
        "div",
        '<article class="{card}"><a href="/p/{number}">{picture}<p>{title}</p></a>{price}{stock}</article>',
    ),
    ("ul", "<li>{link} {price}{stock}</li>"),
    ("table", "<tr><td>{picture}</td><td>{link}</td><td>{note}</td><td>{price}{stock}</td></tr>"),
    ("table", "<tr><td>{link}</td></tr><tr><td>{words}, {price}{stock}</td></tr>"),
    (
        "table",
        "<tr><td>{picture}<td>{link}<td>{price}</tr><tr><td colspan=3>{sentence}{stock}</tr>",
    ),
    ("table", "<tr><td><b>{title}</b></td></tr><tr><td>{words}, {price}{stock}</td></tr>"),
    ("table", '<tr><td>{link}</td></tr><tr><td>{price} <a href="/more">More</a>{stock}</td></tr>'),
    ("dl", "<dt>{link}</dt><dd>{words} {price}{stock}</dd>"),
    ("div", "<h3>{link}</h3><p>{sentence}</p><div>{price}{stock}</div>"),
)
PRICE_LAYOUTS = ("<b>{}</b>", '<span class="price">{}</span>', "<span>{}</span>")
FORMER_LAYOUTS = (
    "<del>{old}</del> {new}", "{new} <s>{old}</s>", '<span class="old-price">{old}</span> {new}',
    "<span>{was} {old}</span> {new}", "<span>{old}</span> {new}",
)  # fmt: skip


def composed_lists(corpus: Corpus) -> Iterator[Example]:
    """Yield one list for each of some articles, on that article's site and so in its fold."""
    for number, article in enumerate(long_articles(corpus)[::-1][:PAGES]):
        composer = ListComposer(article, *LAYOUTS[number % len(LAYOUTS)])
        html = composer.page("product_list")
        labels = {"site": article.labels["site"], "page_type": "product_list", "records": composer.rows}
        yield ComposedExample("composed lists", article.path, labels, html)


class ListComposer(Composer):
    def __init__(self, article: Example, holder: str, layout: str) -> None:
        super().__init__(article)
        self.holder, self.layout = holder, layout
        self.price_layout, self.former_layout = map(self.random.choice, (PRICE_LAYOUTS, FORMER_LAYOUTS))
        self.money = self.random.choice(("€{}", "${}", "£{}", "{} €", "{} zł", "{} EUR"))
        self.sold_out_share = self.random.choice((0, 0.3, 0.7))
        self.has_button, self.has_note, self.has_spare_badge = self.maybe(), self.maybe(), self.maybe(0.2)
        self.button, self.shown_picture = self.said("buy"), self.picture()
        self.rows: list[dict[str, Any]] = []

    def product_list(self) -> str:
        cards = "".join(self.card(number) for number in range(self.random.choice((3, 4, 5, 8, 12, 20))))
        return f"<p>{self.said('sort')}</p>" * self.maybe() + f"<{self.holder}>{cards}</{self.holder}>"

    def card(self, number: int) -> str:
        row: dict[str, Any] = {"name": self.words(2, 6)}
        self.rows.append(row)
        return self.layout.format(
            card="product-card" if self.is_named else "c1",
            number=number,
            picture=self.shown_picture,
            title=escape(row["name"]),
            link=self.link(row["name"]),
            note=f"<p>{escape(self.words(1, 9))}</p>" * self.has_note,
            words=escape(self.words(2, 4)),
            sentence=escape(self.sentence()),
            price=self.prices(row),
            stock=self.stock(row),
        )

    def prices(self, row: dict[str, Any]) -> str:
        whole = self.random.randint(5, 900)
        row["price"], row["regular_price"] = f"{whole}.90", None
        new, higher = self.price_layout.format(self.money.format(row["price"])), f"{whole * 5 // 4}.00"
        if self.maybe(0.25):
            row["regular_price"] = higher
            was = self.random.choice(load_data("prices")["en"]["former"]).capitalize()
            return self.former_layout.format(old=self.money.format(higher), new=new, was=was)
        others = (
            f" - {self.price_layout.format(self.money.format(higher))}",
            f" <small>({self.money.format(higher)} / kg)</small>",
            f" <small>+ {self.money.format('4.95')} shipping</small>",
        )
        return new + self.random.choice(others) * self.maybe(0.15)

    def stock(self, row: dict[str, Any]) -> str:
        button = f" <button>{self.button}</button>" * self.has_button
        if self.has_spare_badge and self.has_button:
            row["availability"] = "InStock"
            return f' <span class="badge">Sold out</span>{button}'
        if self.maybe(self.sold_out_share):
            row["availability"] = "OutOfStock"
            return (
                f' <span class="badge">{self.random.choice(("Sold out", "Out of stock"))}</span>'
                + button * self.maybe(0.3)
            )
        row["availability"] = "InStock" if button else None
        return button
