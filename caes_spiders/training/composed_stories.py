"""Small, plain news pages, with what surrounds a story: its byline, pictures, teasers and comments."""

from collections.abc import Iterator
from html import escape

from caes_spiders.training.composed import LEAST_SENTENCES, ComposedExample, Composer, sentences_of
from caes_spiders.training.corpus import Corpus, Example

PAGES = 160


def composed_stories(corpus: Corpus) -> Iterator[Example]:
    """Yield one page for each of some articles, on that article's site and so in its fold."""
    articles = [e for e in corpus.examples("content") if e.labels["page_type"] == "article"]
    usable = [e for e in articles if len(sentences_of(e)) >= LEAST_SENTENCES]
    for article in usable[-PAGES:]:
        composer = StoryComposer(article)
        html = composer.page("story")
        labels = {"site": article.labels["site"], "page_type": "article", "text": "\n".join(composer.content)}
        yield ComposedExample("composed story", article.path, labels, html)


class StoryComposer(Composer):
    def story(self) -> str:
        own = [self.paragraph] * 8 + [self.heading, self.heading, self.points, self.table, self.quotation]
        makers = self.random.choices([*own, self.figure, self.inset], k=self.random.randint(1, 7))
        text = self.paragraph() + "".join(maker() for maker in makers) + self.paragraph()
        endings = [maker() for maker in (self.teasers, self.newsletter, self.comments) if self.maybe()]
        opening = self.box("div", "byline", self.byline()) * self.maybe(0.8) + self.figure() * self.maybe(0.3)
        return opening + (self.box("div", "body", text) if self.maybe() else text) + "".join(endings)

    def byline(self) -> str:
        name = self.words(2, 2).title()
        day = f"<time>{self.random.randint(1, 28)} March 2025</time>"
        return f"{self.link(name) if self.maybe() else f'<b>{name}</b>'} {day}"

    def quotation(self) -> str:
        return f"<blockquote>{self.paragraph()}</blockquote>"

    def figure(self) -> str:
        return f'<figure><img src="/a.jpg"><figcaption>{self.words(3, 12)}</figcaption></figure>'

    def inset(self) -> str:
        return self.box("aside", "related", f"<b>{self.words(1, 2)}:</b> {self.link(self.words(5, 10))}")

    def teasers(self) -> str:
        tag, has_lead = self.random.choice(("article", "div", "li")), self.maybe(0.7)
        cards = "".join(
            self.box(tag, "teaser", f"<h3>{self.link(self.words(4, 10))}</h3>{self.unkept() * has_lead}")
            for _ in range(self.random.randint(2, 6))
        )
        name = self.random.choice(("related", "more-stories", "recommended", "read-next"))
        cards = f"<ul>{cards}</ul>" if tag == "li" else cards
        return self.box(self.random.choice(("section", "aside")), name, f"<h2>{self.words(1, 3)}</h2>{cards}")

    def newsletter(self) -> str:
        form = f"<form><input><button>{self.words(1, 2)}</button></form>"
        return self.box("div", "newsletter", f"<h3>{self.words(2, 4)}</h3>{self.unkept()}{form}")

    def comments(self) -> str:
        count = self.random.randint(1, 6)
        posts = "".join(
            f'<div class="comment">{self.box("div", "comment-meta", self.byline())}{self.unkept()}</div>'
            for _ in range(count)
        )
        return f'<section id="comments"><h2>{count} comments</h2>{posts}</section>'

    def unkept(self) -> str:
        """Return a paragraph that is no part of the story, and that shares no phrase with it."""
        words = self.sentence().removesuffix(".").split()
        self.random.shuffle(words)
        return f"<p>{escape(' '.join(words).capitalize())}.</p>"
