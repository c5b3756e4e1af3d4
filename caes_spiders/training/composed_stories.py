"""Small, plain news pages, with what surrounds a story: its byline, pictures, teasers and comments."""

from collections.abc import Iterator
from html import escape

from caes_spiders.text.data import phrases
from caes_spiders.training.composed import LEAST_SENTENCES, ComposedExample, Composer, listed, long_articles
from caes_spiders.training.corpus import Corpus, Example

PAGES, OTHER_SENTENCES = 300, 12


def composed_stories(corpus: Corpus) -> Iterator[Example]:
    """Yield one page for each of some articles, on that article's site and so in its fold."""
    for article in long_articles(corpus, LEAST_SENTENCES + OTHER_SENTENCES)[-PAGES:]:
        composer = StoryComposer(article)
        html = composer.story_page()
        labels = {"site": article.labels["site"], "page_type": "article", "text": "\n".join(composer.content)}
        yield ComposedExample("composed story", article.path, labels, html)


class StoryComposer(Composer):
    def __init__(self, article: Example) -> None:
        super().__init__(article)
        self.others = [self.sentences.pop() for _ in range(OTHER_SENTENCES)]
        """The sentences of teasers and comments, which the story never has."""

    def story_page(self) -> str:
        title = self.words(2, 7)
        endings = [maker() for maker in (self.teasers, self.newsletter, self.comments) if self.maybe()]
        inside = self.random.choice((0, 0, len(endings)))
        story = f"<h1>{self.kept(title)}</h1>{self.story()}{''.join(endings[:inside])}"
        main = self.box("article", "story", story) + "".join(endings[inside:])
        header = self.box("header", "header", self.links(1, 1) + self.box("nav", "menu", self.links(2, 7)))
        footer = self.box("footer", "footer", f"{self.links(0, 4)}<p>© {self.words(2, 6)}</p>")
        body = header + self.box("main", "content", main) + footer
        return f"<html><head><title>{escape(title)}</title></head><body>{body}</body></html>"

    def box(self, tag: str, name: str, inside: str) -> str:
        is_bare = self.is_semantic and tag in ("main", "article", "header", "nav", "footer") and self.maybe()
        return f"<{tag}>{inside}</{tag}>" if is_bare else super().box(tag, name, inside)

    def story(self) -> str:
        own = [self.paragraph] * 7 + [self.heading, self.heading, self.points, self.table, self.quotation]
        own += [self.linked_points, self.linked_table, self.code, self.linked_sentence]
        makers = self.random.choices(
            [*own, self.figure, self.inset, *[self.led_link] * 3], k=self.random.randint(1, 7)
        )
        opening = self.box("div", "byline", self.byline()) * self.maybe(0.6) + self.figure() * self.maybe(0.3)
        text = self.paragraph() + "".join(maker() for maker in makers) + self.paragraph()
        return opening + (self.box("div", "body", text) if self.maybe(0.4) else text)

    def maybe_link(self, text: str) -> str:
        self.kept(text)
        return self.link(text) if self.maybe() else escape(text)

    def linked_points(self) -> str:
        words = self.words(1, 4)
        heading = f"<h2>{self.kept(words)}</h2>" if self.maybe() else f"<p>{self.kept(f'{words}:')}</p>"
        return heading + listed([self.maybe_link(self.words(1, 4)) for _ in range(self.random.randint(2, 5))])

    def linked_table(self) -> str:
        width = self.random.randint(2, 4)
        head = "".join(f"<th>{self.kept(self.words(1, 1))}</th>" for _ in range(width))
        rows = [
            "".join(f"<td>{self.maybe_link(self.words(1, 2))}</td>" for _ in range(width))
            for _ in range(self.random.randint(2, 5))
        ]
        return (
            f"<table><thead><tr>{head}</tr></thead><tbody><tr>{'</tr><tr>'.join(rows)}</tr></tbody></table>"
        )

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

    def led_link(self) -> str:
        lead = self.random.choice(phrases("noise", "teasers")).capitalize()
        lead, link = self.random.choice((f"{lead}:", f"<b>{lead}:</b>")), self.link(self.words(5, 12))
        return self.random.choice((f"<p>{lead} {link}</p>",) * 3 + (f"<p>{lead}</p>{listed([link])}",))

    def linked_sentence(self) -> str:
        self.kept(sentence := self.sentence())
        return f"<p>{self.link(sentence)}</p>{self.paragraph()}"

    def teasers(self) -> str:
        tag, has_lead = self.random.choice(("article", "div", "li")), self.maybe(0.7)
        look = self.random.choice(("teaser", "card", "item"))
        cards = "".join(
            self.box(tag, look, f"<h3>{self.link(self.words(4, 10))}</h3>{self.unkept() * has_lead}")
            for _ in range(self.random.randint(2, 6))
        )
        name = self.random.choice(("related", "more-stories", "recommended", "read-next", "more", "cards"))
        cards = f"<ul>{cards}</ul>" if tag == "li" else cards
        return self.box(
            self.random.choice(("section", "aside", "div")), name, f"<h2>{self.words(1, 3)}</h2>{cards}"
        )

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
        self.others.append(sentence := self.others.pop(0))
        return f"<p>{escape(sentence)}</p>"
