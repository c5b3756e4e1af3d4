"""The kinds of `thing`, as `things.toml` declares them."""

import tomllib
from dataclasses import dataclass, replace
from functools import cache, cached_property
from importlib.resources import files
from typing import Any

from caes_spiders.schema.user_schema import Wanted, read_schema


@dataclass(frozen=True, kw_only=True)
class Kind:
    """`things.toml` explains each member."""

    name: str
    types: str
    rdf_class: str
    paths: list[str]
    key_signs: list[str]
    signs: list[str]
    least_signs: int
    required: list[list[str]]
    schema: dict[str, Any]
    long: bool = False
    sitewide: bool = False

    @cached_property
    def wanted(self) -> Wanted:
        return replace(read_schema(self.schema), name="thing")


@cache
def things_file() -> dict[str, Any]:
    return tomllib.loads(files(__package__).joinpath("things.toml").read_text(encoding="utf-8"))


@cache
def kinds() -> dict[str, Kind]:
    return {name: Kind(name=name, **kind) for name, kind in things_file()["kinds"].items()}
