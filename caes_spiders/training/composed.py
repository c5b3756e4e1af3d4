"""Small, plain pages, composed from the corpus's sentences so that their right answers are known.

Real labelled pages are nearly all large. Without these, the models take a three-product list for a menu.
"""

import random
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from html import escape

from caes_spiders.text.data import load_data
from caes_spiders.training.corpus import Corpus, Example

PAGES, LEAST_SENTENCES = 280, 25
KINDS = ("article", "product", "product_list", "listing", "article", "product_list", "forum")
PRICES = ("€{}.{}", "${}.{}", "£{}.{}", "{},{} €", "{},{} zł", "{}.{} EUR", "{}{} Kč", "{}{} грн")


@dataclass(frozen=True)
class ComposedExample(Example):
    source: str = ""

    def html(self) -> str:
        return self.source


def composed_examples(corpus: Corpus) -> Iterator[Example]:
    """Yield one page for each of some articles, on that article's site and so in its fold."""
    for number, article in enumerate(long_articles(corpus)[:PAGES]):
        composer, kind = Composer(article), KINDS[number % len(KINDS)]
        html = composer.page(kind)
        labels = {"site": article.labels["site"], "page_type": kind, "text": "\n".join(composer.content)}
        yield ComposedExample("composed", article.path, labels | {"records": composer.records}, html)


def long_articles(corpus: Corpus, least: int = LEAST_SENTENCES) -> list[Example]:
    articles = (e for e in corpus.examples("content") if e.labels["page_type"] == "article")
    return [article for article in articles if len(sentences_of(article)) >= least]


def sentences_of(article: Example) -> list[str]:
    return [
        f"{part.strip()}."
        for part in article.labels["text"].replace("\n", ". ").split(". ")
        if 50 < len(part) < 250
    ]


def listed(entries: list[str]) -> str:
    return f"<ul>{''.join(f'<li>{entry}</li>' for entry in entries)}</ul>"


class Composer:
    """Writes one page, and notes which of its texts are content and which are records."""

    def __init__(self, article: Example) -> None:
        self.random = random.Random(article.path.name)
        self.sentences = sentences_of(article)
        self.wording = self.random.choice(
            [load_data("page_types")["en"]] * 9 + list(load_data("page_types").values())
        )
        self.money = self.random.choice(PRICES)
        self.is_semantic, self.is_named = self.maybe(), self.maybe()
        self.content: list[str] = []
        self.records: list[list[str]] = []

    def page(self, kind: str) -> str:
        title = self.words(2, 7)
        main = f"<h1>{self.kept(title)}</h1>{getattr(self, kind)()}"
        notice = f"<p>{self.notice()}</p><button>{self.words(1, 2)}</button>"
        parts = [
            self.box("div", "cookie-consent", notice) * self.maybe(0.3),
            self.box("header", "header", self.links(1, 1) + self.box("nav", "menu", self.links(2, 7)))
            * self.maybe(0.8),
            self.box(self.random.choice(("main", "article", "div")), "content", main),
            self.box("aside", "sidebar", f"<h3>{self.words(1, 2)}</h3>{self.links(3, 6, 7)}")
            * self.maybe(0.3),
            self.box("footer", "footer", f"<p>© {self.words(2, 6)}</p>{self.links(0, 4)}") * self.maybe(0.8),
        ]
        return f"<html><head><title>{escape(title)}</title></head><body>{''.join(parts)}</body></html>"

    def article(self) -> str:
        makers = [self.paragraph] * 6 + [self.heading, self.heading, self.table, self.points, self.code]
        middle = "".join(maker() for maker in self.random.choices(makers, k=self.random.randint(1, 7)))
        return self.paragraph() + middle + self.paragraph()

    def product(self) -> str:
        parts = [
            self.picture(),
            self.box("div", "price", self.kept(self.price())),
            f"<p>{self.kept(self.said('stock'))}</p>" if self.maybe() else "",
            f"<button>{self.said('buy')}</button>" * self.maybe(0.8),
            (f"<h2>{self.kept(self.said('details'))}</h2>" if self.maybe() else "") + self.paragraph(),
            self.table() if self.maybe(0.7) else "",
        ]
        if self.maybe():
            cards = self.cards("product", self.entries(self.price), "")
            parts.append(self.box("section", "related", f"<h2>{self.words(2, 4)}</h2>{cards}"))
        return "".join(parts)

    def product_list(self) -> str:
        button = f"<button>{self.said('buy')}</button>" * self.maybe()
        return self.main_list("product", self.price, button)

    def listing(self) -> str:
        return self.main_list("item", self.sentence, "")

    def forum(self) -> str:
        posts = (
            f"<b>{self.kept(self.words(1, 1))}</b> "
            f"<time>{self.kept(f'2025-03-{day + 10} 14:{day + 20}')}</time>"
            f"{self.paragraph()}{self.link(self.said('reply'))}"
            for day in range(self.random.randint(2, 7))
        )
        return "".join(self.box("div", "post", post) for post in posts)

    def main_list(self, name: str, detail: Callable[[], str], ending: str) -> str:
        self.records = self.entries(detail)
        self.content += [text for record in self.records for text in record]
        sorting = f"<p>{self.said('sort')}</p>" * self.maybe()
        pager = self.box("nav", "pager", self.links(1, 2)) * self.maybe()
        return sorting + self.cards(name, self.records, ending) + pager

    def entries(self, detail: Callable[[], str]) -> list[list[str]]:
        return [[self.words(2, 6), detail()] for _ in range(self.random.choice((3, 3, 4, 5, 6, 8, 12, 20)))]

    def cards(self, name: str, entries: list[list[str]], ending: str) -> str:
        tag, heading = self.random.choice(("li", "div")), self.random.choice(("h2", "h3", "div"))
        opening = f"{self.picture()}<{heading}>"
        cards = [
            self.box(tag, name, f"{opening}{self.link(title)}</{heading}><p>{escape(more)}</p>{ending}")
            for title, more in entries
        ]
        if tag == "div" and self.maybe(0.4):
            width = self.random.randint(2, 4)
            cards = [
                self.box("div", "row", "".join(cards[n : n + width])) for n in range(0, len(cards), width)
            ]
        return self.box("ul" if tag == "li" else "div", "list", "".join(cards))

    def paragraph(self) -> str:
        return f"<p>{self.kept(' '.join(self.sentence() for _ in range(self.random.randint(1, 3))))}</p>"

    def heading(self) -> str:
        return f"<h2>{self.kept(self.words(1, 5))}</h2>{self.paragraph()}"

    def points(self) -> str:
        return listed([self.kept(self.words(2, 9)) for _ in range(self.random.randint(2, 5))])

    def table(self) -> str:
        rows = (
            (self.words(1, 2), f"{self.random.randint(1, 900)} {self.words(1, 1)}")
            for _ in range(self.random.randint(2, 8))
        )
        cells = "".join(f"<tr><th>{self.kept(a)}</th><td>{self.kept(b)}</td></tr>" for a, b in rows)
        return f"<table>{cells}</table>"

    def code(self) -> str:
        return f"<pre>{self.kept(self.words(3, 8).lower().replace(' ', '(', 1) + ')')}</pre>"

    def notice(self) -> str:
        """Return a sentence with the wording of a request for consent in it."""
        asking = self.random.sample(load_data("problems")["en"]["consent"], 2)
        return escape(f"{self.words(2, 5)} {asking[0]} cookies {self.words(4, 12).lower()} {asking[1]}.")

    def box(self, tag: str, name: str, inside: str) -> str:
        tag = tag if self.is_semantic or tag in ("li", "ul") else "div"
        look = name if self.is_named else f"c{len(name)}"
        return f'<{tag} class="{look}">{inside}</{tag}>'

    def links(self, least: int, most: int, words: int = 2) -> str:
        return listed([self.link(self.words(1, words)) for _ in range(self.random.randint(least, most))])

    def link(self, text: str) -> str:
        return f'<a href="/{self.random.randint(1, 9999)}">{escape(text)}</a>'

    def picture(self) -> str:
        return '<img src="/a.jpg">' * self.maybe(0.7)

    def price(self) -> str:
        return self.money.format(self.random.randint(1, 999), self.random.choice(("00", "90", "99")))

    def said(self, cue: str) -> str:
        return str(self.random.choice(self.wording.get(cue) or [self.words(1, 2)])).capitalize()

    def sentence(self) -> str:
        self.sentences.append(sentence := self.sentences.pop(0))
        return sentence

    def words(self, least: int, most: int) -> str:
        words = [
            word
            for sentence in self.sentences[:20]
            for word in sentence.split()
            if word.isalpha() and len(word) > 3
        ]
        return " ".join(
            self.random.choices(words or ["page"], k=self.random.randint(least, most))
        ).capitalize()

    def kept(self, text: str) -> str:
        self.content.append(text)
        return escape(text)

    def maybe(self, chance: float = 0.5) -> bool:
        return self.random.random() < chance
