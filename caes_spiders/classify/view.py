"""The frozen values that the stages return, and the view of a page that an extractor is handed."""

from dataclasses import dataclass, field, replace

from caes_spiders.classify.shops import Shop
from caes_spiders.content.headline import Headline
from caes_spiders.content.main_text import content_for_type, content_quality
from caes_spiders.content.main_text.selection import Content
from caes_spiders.content.templates import Match
from caes_spiders.content.writing.plain_text import as_text
from caes_spiders.page import Page
from caes_spiders.schema.profile import Profile
from caes_spiders.schema.result import Result, TemplateInfo

# A page gets the fields of a type that is this likely, though another is likelier.
LIKELY = 0.3
# Nearly all pages of goods are this likely a product, and hardly any other page is.
SURE_TYPE = 0.98


@dataclass(frozen=True, kw_only=True)
class Structure:
    """What the structure stage finds."""

    url: str | None
    site: str | None
    problem: str | None
    counts: dict[str, int]
    layout: str

    def write_to(self, result: Result) -> None:
        result.url, result.site, result.problem = self.url, self.site, self.problem
        result.structure, result.layout = self.counts, self.layout


@dataclass(frozen=True, kw_only=True)
class Reading:
    """What the pagelet stage finds: a page with its main content, its headline and its byline."""

    page: Page
    profile: Profile
    template: Match | None
    content: Content
    headline: Headline
    text: str | None
    quality: float
    language: str | None
    authors: tuple[str, ...]
    published: str | None

    @property
    def title(self) -> str | None:
        return self.headline.text

    @property
    def author(self) -> str | None:
        return ", ".join(self.authors) or None

    def write_to(self, result: Result) -> None:
        if match := self.template:
            result.template = TemplateInfo(id=match.id, similarity=match.similarity, majority=match.majority)
        result.pagelet = self.page.xpath_of(self.content.node) if self.content.kept else None
        result.text, result.quality = self.text, self.quality
        result.title, result.language = self.title, self.language
        result.author, result.published = self.author, self.published


@dataclass(frozen=True, kw_only=True)
class Categories:
    """What the category stage finds. A page with nothing on it has none."""

    page_type: str | None = None
    page_types: dict[str, float] = field(default_factory=dict)
    topic: str | None = None
    topics: dict[str, float] = field(default_factory=dict)

    @property
    def is_article(self) -> bool:
        return self.is_likely("article", "review")

    def is_likely(self, *types: str) -> bool:
        return self.page_type in types or sum(self.page_types.get(name, 0) for name in types) >= LIKELY

    def write_to(self, result: Result) -> None:
        result.page_type, result.page_types = self.page_type, self.page_types
        result.topic, result.topics = self.topic, self.topics


@dataclass(frozen=True, kw_only=True)
class View(Reading):
    """All that an extractor may read."""

    categories: Categories
    query: str | None
    shop: Shop | None = None
    """What the site's other pages showed. The product's extractor adds this page's part to it."""

    @classmethod
    def of(
        cls, reading: Reading, categories: Categories, query: str | None = None, shop: Shop | None = None
    ) -> "View":
        """The page's type has the last word on its content."""
        content = content_for_type(reading.content, categories.page_types)
        if content is not reading.content:
            text, quality = as_text(content.notation, content.kept), content_quality(reading.page, content)
            reading = replace(reading, content=content, text=text, quality=quality)
        return cls(**vars(reading), categories=categories, query=query, shop=shop)
