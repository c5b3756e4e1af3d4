"""The CAES_ settings, read and checked in one place. The manual takes their descriptions from here."""

import shutil
from collections.abc import Mapping
from typing import Annotated, Any, Literal

from pydantic import AfterValidator, Field, Json, ValidationError
from pydantic_settings import BaseSettings, SettingsConfigDict

from caes_spiders.schema.errors import CaesError
from caes_spiders.text.urls import absolute_url

PREFIX = "CAES_"


def checked_url(text: str) -> str:
    if not (text.startswith("http") and absolute_url(None, text)):
        raise ValueError
    return text


def checked_key(text: str) -> str:
    if not (text.isascii() and text.isprintable()):
        raise ValueError
    return text


def checked_program(text: str) -> str:
    if not shutil.which(text):
        raise ValueError
    return text


# A description is what a wrong value is told. A value that `repr` leaves out is a secret, never repeated.
Switch = Annotated[bool, Field(description="is 1 or 0")]
Seconds = Annotated[float, Field(ge=1, description="is a number from 1 up")]
Amount = Annotated[float, Field(ge=0, description="is a number from 0 up")]
Secret = Annotated[str | None, Field(repr=False)]
Url = Annotated[
    Annotated[str, AfterValidator(checked_url)] | None,
    Field(repr=False, description="is a URL that begins with http:// or https://"),
]
Key = Annotated[
    Annotated[str, AfterValidator(checked_key)] | None,
    Field(repr=False, description="holds characters that no key has. Copy it again"),
]


class Configuration(BaseSettings):
    model_config = SettingsConfigDict(
        env_prefix=PREFIX,
        env_ignore_empty=True,
        enable_decoding=False,
        str_strip_whitespace=True,
        frozen=True,
    )

    database_url: Secret = None
    """`sqlite:///FILE`, `postgresql://USER@HOST/NAME`, or `off`. By default SQLite, in the data folder."""
    record: Switch = True
    """With 0, a crawl uses what the knowledge base has learned and adds nothing to it."""
    searxng_url: Url = None
    """Your own SearXNG server. The URL may hold a login."""
    brave_key: Key = None
    """The key to Brave's search. Keys are never logged, and never follow a redirect."""
    brave_url: Url = None
    """A gateway in front of Brave."""
    serper_key: Key = None
    """The key to Serper."""
    serper_url: Url = None
    """A gateway in front of Serper."""
    browser_path: Annotated[str, AfterValidator(checked_program)] | None = Field(
        None, description="is the name or path of a program"
    )
    """Chromium or Chrome. By default one on `PATH`, or else Playwright's own."""
    browser_sandbox: Switch = True
    """Chromium runs in its sandbox, and as `nobody` when CaES is root. Where the system does not allow that,
    no page is rendered unless this is 0."""
    render_timeout: Seconds = 30
    """Seconds to draw a page, and again for each further batch of a list."""
    redis_url: Secret = None
    """Where workers get their tasks."""
    lease: Seconds = 30
    """Seconds after which a silent worker's sites go to others."""
    outage: Amount = 60
    """Seconds for which a crawl waits for a PostgreSQL server that has gone away."""
    allow_private_hosts: Switch = False
    """With 1, URLs from pages, searches and HTTP requests may lead to private networks."""
    trust_arguments: Switch = True
    """With 0, `urls`, `site` and `cookies` may name no file and no private host."""
    extractors: Json[dict[str, Any]] | dict[str, Any] = Field(
        {}, description='is JSON like {"name": "module.function"}'
    )
    """Your own extractors, as JSON like `{"name": "module.function"}`."""
    noise: Literal["model", "links"] = Field("model", description="is model or links")
    """With `links`, content is found by Pochansky's rule alone: a block that links off-site is noise."""
    min_quality: Amount = 0
    """Drop pages of a lower `quality`, except those of the white list."""
    depth_threshold: int | None = Field(None, ge=0, description="is a whole number")
    """For `fields`: how many levels below its label's row a value may lie. By default any."""
    watch: str | None = None
    """The watch that a crawl runs for. The watch sets it."""
    token: Secret = None
    """The secret that every request to `caes serve` must bring."""
    scrapyd_url: Url = None
    """Send the server's crawls to this scrapyd. The URL may hold a login."""

    @property
    def services(self) -> dict[str, str]:
        """The search services' URLs and keys that are set, by the names of their settings."""
        names = ("searxng_url", "brave_key", "brave_url", "serper_key", "serper_url")
        return {PREFIX + name.upper(): value for name in names if (value := getattr(self, name))}

    def without_keys(self, message: str) -> str:
        for key in filter(None, (self.brave_key, self.serper_key)):
            message = message.replace(key, "[key]")
        return message


def read_configuration(settings: Mapping[str, Any] | None = None) -> Configuration:
    """Return the settings of the environment, under any that Scrapy's `settings` give."""
    known, given = Configuration.model_fields, {}
    for name, field in known.items():
        if (value := (settings or {}).get(PREFIX + name.upper())) is not None:
            given[name] = field.default if value == "" else value
    try:
        return Configuration(**given)
    except ValidationError as error:
        fault = error.errors()[0]
        name = str(fault["loc"][0])
        shown = f", not {fault['input']!r}" if known[name].repr else ""
        raise CaesError(f"{PREFIX}{name.upper()} {known[name].description or 'is text'}{shown}.") from None
