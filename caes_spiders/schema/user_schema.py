"""What a user wants from each page: a JSON Schema, read into a tree of the parts that CaES supports."""

import json
from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any
from urllib.parse import unquote

from caes_spiders.schema.errors import CaesError

TYPES = ("string", "number", "integer", "boolean", "array", "object")
# A string of any other format is plain text. `decimal` and `phone` are CaES's own.
FORMATS = ("date", "date-time", "uri", "email", "decimal", "phone")
FORMAT_ALIASES = {"url": "uri", "uri-reference": "uri", "iri": "uri", "idn-email": "email"}
UNSUPPORTED = (
    "not", "if", "prefixItems", "patternProperties", "dependentSchemas", "contains", "$dynamicRef",
)  # fmt: skip
NUMBER_LIMITS = ("minimum", "maximum", "exclusiveMinimum", "exclusiveMaximum", "multipleOf")
LENGTH_LIMITS = ("minLength", "maxLength", "maxItems")
MAX_DEPTH, MAX_VALUES, MAX_OPTIONS, MAX_NAME_LENGTH, MAX_FILE_SIZE = 6, 200, 500, 100, 1_000_000

Scalar = str | int | float | bool


@dataclass(frozen=True)
class Wanted:
    """One value to look for, with the words that describe it."""

    name: str
    type: str = "string"
    """One of `TYPES` or, for a string, of `FORMATS`."""
    title: str = ""
    description: str = ""
    options: tuple[Scalar, ...] = ()
    """An enum's values."""
    limits: tuple[tuple[str, float], ...] = ()
    pattern: str | None = None
    item: "Wanted | None" = None
    """What an array holds."""
    properties: tuple["Wanted", ...] = ()


def read_schema(schema: object) -> Wanted:
    """Return the tree of a JSON Schema or a pydantic model, or refuse it with the cause."""
    if isinstance(schema, Wanted):
        return schema
    if callable(as_json := getattr(schema, "model_json_schema", None)):
        schema = as_json()
    if not isinstance(schema, Mapping):
        raise CaesError("A schema is a JSON Schema, as a dict, or a pydantic model.")
    wanted = SchemaReader(schema).read(schema, ())
    if wanted.type != "object":
        raise CaesError('A schema describes an object: {"type": "object", "properties": {...}}.')
    return wanted


def parse_schema(text: str) -> dict[str, Any]:
    """Return the JSON Schema in a text, once it is known to be supported."""
    if len(text) > MAX_FILE_SIZE:
        raise CaesError(f"A schema has at most {MAX_FILE_SIZE:,} characters.")
    try:
        schema: dict[str, Any] = json.loads(text)
    except (ValueError, RecursionError) as error:
        raise CaesError(f"The schema is not JSON: {error}.") from None
    read_schema(schema)
    return schema


def refusal(path: tuple[str, ...], cause: str) -> CaesError:
    place = f"The schema's {'.'.join(path)!r}" if path else "The schema"
    return CaesError(f"{place} {cause}.")


class SchemaReader:
    def __init__(self, root: Mapping[str, Any]) -> None:
        self.root, self.values = root, 0

    def read(self, schema: object, path: tuple[str, ...], depth: int = 0) -> Wanted:
        self.values += 1
        if self.values > MAX_VALUES:
            raise refusal((), f"has over {MAX_VALUES} properties")
        if depth > MAX_DEPTH:
            raise refusal(path, f"contains itself, or is nested over {MAX_DEPTH} levels deep")
        merged = self.resolved(schema, path)
        if unsupported := [key for key in UNSUPPORTED if key in merged]:
            raise refusal(path, f"uses {unsupported[0]}, which CaES does not support")
        options = options_of(merged, path)
        wanted = Wanted(
            name=path[-1] if path else "",
            type=type_of(merged, options, path),
            title=str(merged.get("title") or "")[:MAX_NAME_LENGTH],
            description=str(merged.get("description") or ""),
            options=options,
            limits=limits_of(merged, path),
            pattern=pattern_of(merged, path),
        )
        if wanted.type == "array":
            item = self.read(merged.get("items", {}), path, depth + 1)
            if item.type == "array":
                raise refusal(path, "is a list of lists. Make its items objects with named properties")
            return replace(wanted, item=item)
        if wanted.type == "object":
            named = properties_of(merged, path).items()
            return replace(wanted, properties=tuple(self.read(v, (*path, k), depth + 1) for k, v in named))
        return wanted

    def resolved(self, schema: object, path: tuple[str, ...], depth: int = 0) -> dict[str, Any]:
        """Return a schema with what it refers to, or its one choice other than null, merged into it."""
        if depth > MAX_DEPTH:
            raise refusal(path, "refers to itself")
        if not isinstance(schema, Mapping):
            raise refusal(path, f'must be an object such as {{"type": "string"}}, not {schema!r:.40}')
        merged = dict(schema)
        parts = [self.target(merged.pop("$ref"), path)] if "$ref" in merged else []
        for key in ("allOf", "anyOf", "oneOf"):
            choices = merged.pop(key, [])
            if not isinstance(choices, list):
                raise refusal(path, f"has an {key} that is no list")
            choices = [one for one in choices if not (isinstance(one, Mapping) and one.get("type") == "null")]
            if len(choices) > 1 and (key == "allOf" or not all(map(is_plain, choices))):
                raise refusal(path, f"combines several schemas with {key}. Give one")
            constants = [one["const"] for one in choices if isinstance(one, Mapping) and "const" in one]
            parts += [{"enum": constants}] if len(constants) > 1 else choices[:1]
        if len(parts) > 1:
            raise refusal(path, "combines several schemas. Give one")
        return self.resolved(parts[0], path, depth + 1) | merged if parts else merged

    def target(self, reference: object, path: tuple[str, ...]) -> object:
        if not isinstance(reference, str) or not reference.startswith("#"):
            raise refusal(path, f"refers to {reference!r:.80}. CaES fetches no schema, so copy it into $defs")
        found: object = self.root
        for step in filter(None, unquote(reference[1:]).split("/")):
            step = step.replace("~1", "/").replace("~0", "~")
            if not isinstance(found, Mapping) or step not in found:
                raise refusal(path, f"refers to {reference!r:.80}, which is not in the schema")
            found = found[step]
        return found


def is_plain(schema: object) -> bool:
    """Tell whether a schema is of a single value. Of several such choices, the first is taken."""
    return isinstance(schema, Mapping) and ("const" in schema or schema.get("type") in TYPES[:4])


def options_of(schema: Mapping[str, Any], path: tuple[str, ...]) -> tuple[Scalar, ...]:
    options = [schema["const"]] if "const" in schema else schema.get("enum", [])
    is_sound = isinstance(options, list) and all(isinstance(one, Scalar | None) for one in options)
    if not is_sound or len(options) > MAX_OPTIONS:
        raise refusal(path, f"needs an enum of at most {MAX_OPTIONS} texts or numbers")
    return tuple(one for one in options if one is not None)


def type_of(schema: Mapping[str, Any], options: tuple[Scalar, ...], path: tuple[str, ...]) -> str:
    given = schema.get("type", [])
    types = [one for one in (given if isinstance(given, list) else [given]) if one != "null"]
    if not types:
        is_numeric = options and not any(isinstance(one, str | bool) for one in options)
        implied = "array" if "items" in schema else "number" if is_numeric else "string"
        types = ["object" if "properties" in schema else implied]
    if unknown := [one for one in types if one not in TYPES]:
        raise refusal(path, f"has the type {unknown[0]!r:.40}. Choose from {', '.join(TYPES)}")
    form = str(schema.get("format"))
    form = FORMAT_ALIASES.get(form, form)
    return form if types[0] == "string" and form in FORMATS else str(types[0])


def properties_of(schema: Mapping[str, Any], path: tuple[str, ...]) -> Mapping[str, Any]:
    properties = schema.get("properties")
    if not isinstance(properties, Mapping) or not properties:
        raise refusal(
            path, 'names no properties. List them, as in {"properties": {"price": {"type": "number"}}}'
        )
    for name in properties:
        is_name = isinstance(name, str) and name.isprintable() and any(map(str.isalnum, name))
        if not is_name or len(name) > MAX_NAME_LENGTH:
            raise refusal(
                path, f"needs a word of up to {MAX_NAME_LENGTH} characters in place of {name!r:.40}"
            )
    return properties


def limits_of(schema: Mapping[str, Any], path: tuple[str, ...]) -> tuple[tuple[str, float], ...]:
    limits = tuple((key, schema[key]) for key in (*NUMBER_LIMITS, *LENGTH_LIMITS) if key in schema)
    for key, limit in limits:
        is_number = isinstance(limit, int | float) and not isinstance(limit, bool) and abs(limit) < 1e300
        if not is_number or (key == "multipleOf" and limit <= 0):
            raise refusal(path, f"has {limit!r:.40} as its {key}, which must be a number")
    return limits


def pattern_of(schema: Mapping[str, Any], path: tuple[str, ...]) -> str | None:
    if "pattern" not in schema:
        return None
    import re2

    options = re2.Options()
    options.log_errors = False
    try:
        re2.compile(str(schema["pattern"]), options)
    except (re2.error, UnicodeError):
        raise refusal(path, "has a pattern that is no RE2 expression. RE2 has no look-ahead") from None
    return str(schema["pattern"])
