"""What a user has set or taught, handed to the analysis as plain values."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from caes_spiders.schema.errors import CaesError
from caes_spiders.schema.folders import data_folder
from caes_spiders.schema.taught import Gazetteer, TaughtField, checked_name, field_names
from caes_spiders.schema.user_schema import Wanted, read_schema

NOISE_METHODS = ("model", "links")


@dataclass(frozen=True, kw_only=True)
class Profile:
    """Options for `extract()`. A crawl fills one from its settings and its knowledge base."""

    noise: str = "model"
    """How to tell content from noise: the learned `model`, or Pochansky's rule on `links` alone."""
    models: Path = field(default_factory=lambda: data_folder() / "models")
    """A folder whose models take precedence over the shipped ones; by default the user's own."""
    extractors: Mapping[str, Callable[..., Any]] = field(default_factory=dict)
    """The user's own extractors by name: `function(page, result)` returns a value for `extras[name]`."""
    ratings: Mapping[str, Mapping[str, tuple[int, int]]] = field(default_factory=dict)
    """Good and bad ratings, by page type and then by extractor."""
    patterns: Sequence[tuple[str | None, str, str]] = ()
    """Attribute patterns as (topic, or None for all; attribute name; RE2 expression)."""
    topics: Mapping[str, Sequence[str]] = field(default_factory=dict)
    """The user's own topics by name, each with keywords or the texts of example pages."""
    template_labels: Mapping[str, Mapping[str, str]] = field(default_factory=dict)
    """By template id, the `page_type` and `topic` that the user's corrections agree on."""
    page_labels: Mapping[str, Mapping[str, str]] = field(default_factory=dict)
    """By the `page_key` of a URL, the `page_type` and `topic` that the user gave that page."""
    training: bytes | None = field(default=None, repr=False)
    """What `caes train` learned, in place of `corrections.npz` among the models. Empty for nothing."""
    fields: Sequence[str | TaughtField] = ()
    """Fields for `extras`: names to look for on any site, and what `learn_fields` has learned."""
    schema: Wanted | None = None
    """What `data` holds. It may be given as a JSON Schema or a pydantic model."""
    terms: Mapping[str, Sequence[str]] = field(default_factory=dict)
    """The dictionary: each concept's other terms, in lower case. They are synonyms of fields and aliases."""
    gazetteer: Gazetteer = field(default_factory=dict, repr=False)
    """The entities that the knowledge base knows."""
    white_list: frozenset[str] = frozenset()
    """Sites to which a link is never noise."""
    black_list: frozenset[str] = frozenset()
    """Sites to which a link is always noise, even in long text."""
    depth_threshold: int | None = None
    """Differential extraction: how many levels below its label's row a value may lie; None for any."""

    def __post_init__(self) -> None:
        if self.noise not in NOISE_METHODS:
            raise CaesError(f"Unknown noise method {self.noise!r}: use {' or '.join(NOISE_METHODS)}.")
        asked = [self.fields] if isinstance(self.fields, str) else self.fields
        checked = tuple(one if isinstance(one, TaughtField) else checked_name(one) for one in asked)
        object.__setattr__(self, "fields", checked)
        object.__setattr__(self, "schema", None if self.schema is None else read_schema(self.schema))

    @property
    def columns(self) -> tuple[str | Wanted, ...]:
        """The fields and the schema that get columns of their own in a feed."""
        return (*field_names(self.fields), *filter(None, [self.schema]))

    def asking_for(self, names: Sequence[str] = (), schema: object = None) -> "Profile":
        """Return the profile with these fields too, which come first, and with a schema."""
        wanted = self.schema if schema is None else read_schema(schema)
        return replace(self, fields=[*names, *self.fields], schema=wanted)
