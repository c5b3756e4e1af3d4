"""The CAES_ settings, read and checked in one place. docs/operations.md describes them."""

import shutil
from collections.abc import Mapping
from typing import Annotated, Any, Literal

from pydantic import AfterValidator, Field, Json, ValidationError
from pydantic_settings import BaseSettings, SettingsConfigDict

from caes_spiders.schema.errors import CaesError
from caes_spiders.text.urls import absolute_url

PREFIX = "CAES_"


def checked_address(text: str) -> str:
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
Address = Annotated[
    Annotated[str, AfterValidator(checked_address)] | None,
    Field(repr=False, description="is an address that begins with http:// or https://"),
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
    record: Switch = True
    searxng_url: Address = None
    brave_key: Key = None
    brave_url: Address = None
    serper_key: Key = None
    serper_url: Address = None
    browser_path: Annotated[str, AfterValidator(checked_program)] | None = Field(
        None, description="is the name or path of a program"
    )
    browser_sandbox: Switch = True
    render_timeout: Seconds = 30
    redis_url: Secret = None
    lease: Seconds = 30
    outage: Amount = 60
    allow_private_hosts: Switch = False
    trust_arguments: Switch = True
    extractors: Json[dict[str, Any]] | dict[str, Any] = Field(
        {}, description='is JSON like {"name": "module.function"}'
    )
    noise: Literal["model", "links"] = Field("model", description="is model or links")
    min_quality: Amount = 0
    depth_threshold: int | None = Field(None, ge=0, description="is a whole number")
    watch: str | None = None
    token: Secret = None
    scrapyd_url: Address = None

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
