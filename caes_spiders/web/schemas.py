"""What the API takes and gives."""

from typing import Annotated, Any, Generic, Literal, TypeVar

from pydantic import AfterValidator, AliasChoices, BaseModel, ConfigDict, Field

from caes_spiders.schema.plain import plain_value
from caes_spiders.web.state import MAX_ID

Text = Annotated[str, Field(max_length=8000), AfterValidator(plain_value)]
Count = Annotated[int, Field(ge=1, le=10_000)]
Member = TypeVar("Member")


class Body(BaseModel):
    model_config = ConfigDict(extra="forbid")


class ExtractRequest(Body):
    url: Text | None = Field(None, description="Fetched unless `html` is given.")
    html: str | None = None
    query: Text | None = None
    extractors: list[Text] | None = None


class CrawlRequest(Body):
    q: Text | None = Field(None, validation_alias=AliasChoices("q", "query"))
    urls: Annotated[list[Text], Field(max_length=500)] | Text | None = None
    engine: Text | None = None
    site: Text | None = None
    lang: Text | None = None
    country: Text | None = None
    max_results: Count = 20
    render: Literal["auto", "always", "never"] = "auto"
    follow: list[Text] | Text | None = None
    max_pages: Count | None = None
    extractors: list[Text] | None = None


class AboutPage(Body):
    url: Text | None = Field(None, description="A stored page's address; or give `page_id`.")
    page_id: int | None = Field(None, ge=1, le=MAX_ID)


class Rating(AboutPage):
    extractor: Text
    good: bool | None = Field(description="null takes the rating back.")


class Label(AboutPage):
    page_type: Text | None = Field(
        None, description="null takes the correction back; leave it out to keep it."
    )
    topic: Text | None = Field(None, description='As `page_type`. "none" is for a page on no topic.')


class Rates(BaseModel):
    rates: dict[str, dict[str, float]] = Field(description="Success rates by page type and extractor.")


class Labels(BaseModel):
    labels: dict[str, str]


class Crawl(BaseModel):
    id: int
    query: str
    arguments: dict[str, Any]
    status: Literal["queued", "running", "finished", "failed", "cancelled", "interrupted"]
    failure: str | None
    found: int
    kept: int
    dropped: dict[str, int]
    started_at: str
    ended_at: str | None


class Hit(BaseModel):
    id: int
    url: str
    site: str
    title: str | None
    page_type: str | None
    topic: str | None
    quality: float | None
    fetched_at: str
    snippet: str


class Offer(BaseModel):
    site: str
    name: str
    url: str
    price: str | None
    regular_price: str | None
    currency: str | None
    availability: str | None
    page_url: str
    page_id: int
    seen_at: str
    history: list[dict[str, str]]


class ComparedProduct(BaseModel):
    name: str
    brand: str | None
    gtin: str | None
    mpn: str | None
    image: str | None
    offers: list[Offer]
    specifications: list[dict[str, Any]]
    reviews: list[dict[str, Any]]


class Paged(BaseModel, Generic[Member]):
    results: list[Member]
    next_offset: int | None = Field(description="The `offset` of the next page; null on the last.")
