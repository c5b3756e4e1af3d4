"""Checked values that users type or send, and the base of the classes that declare options."""

import os
import re
from collections.abc import Iterator, Mapping
from typing import Annotated, Any, Literal, Self, get_args, get_origin

from pydantic import (
    AfterValidator,
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    ValidationError,
    model_validator,
)
from pydantic.fields import FieldInfo

from caes_spiders.schema.errors import CaesError, about
from caes_spiders.schema.plain import plain_value

MAX_ID, MAX_TEXTS = 2**31 - 1, 2000

lowered = BeforeValidator(lambda value: value.lower() if isinstance(value, str) else value)

Text = Annotated[str, Field(max_length=8000), AfterValidator(plain_value)]
Texts = Annotated[list[Text], Field(max_length=MAX_TEXTS)]
Word = Annotated[Text, lowered]
Count = Annotated[int, Field(ge=1, le=999_999_999)]
Id = Annotated[int, Field(ge=1, le=MAX_ID)]


def separated_by(separator: str) -> BeforeValidator:
    """Let a list also be given as text. Blank and repeated members are left out."""

    def split(value: Any) -> Any:
        texts = [value] if isinstance(value, str) else value
        if not (isinstance(texts, list) and all(isinstance(text, str) for text in texts)):
            return value
        parts = (part.strip() for text in texts for part in re.split(separator, text))
        return list(dict.fromkeys(filter(None, parts)))

    return BeforeValidator(split, json_schema_input_type=list[str] | str)


def option(
    default: Any,
    label: str,
    help: str,
    example: str = "",
    *,
    short: str = "",
    local: bool = False,
    **more: Any,
) -> Any:
    """Declare an option, with its label on forms. A `local` one is refused over HTTP."""
    marks: dict[str, Any] = {
        name: mark for name, mark in {"x-short": short, "x-local": local}.items() if mark
    }
    examples = [example] if example else None
    return Field(default, title=label, description=help, examples=examples, json_schema_extra=marks, **more)


class Options(BaseModel):
    model_config = ConfigDict(extra="forbid", coerce_numbers_to_str=True)

    @model_validator(mode="before")
    @classmethod
    def without_blanks(cls, given: Any) -> Any:
        """An option that is left empty has its default."""
        if not isinstance(given, Mapping):
            return given
        values = {name: as_typed(value) for name, value in given.items()}
        return {name: value for name, value in values.items() if value is not None and value != ""}

    @classmethod
    def of(cls, given: Mapping[str, Any]) -> Self:
        """Return the checked options, or raise an error that names the one at fault."""
        try:
            return cls.model_validate(given)
        except ValidationError as error:
            fault = error.errors()[0]
        if fault["type"] == "extra_forbidden":
            raise CaesError(f"Unknown argument {fault['loc'][0]!r}: choose from {', '.join(cls.declared())}.")
        name = str(fault["loc"][0])
        with about(name):
            raise CaesError(in_words(fault, cls.declared().get(name, FieldInfo())))

    @classmethod
    def declared(cls) -> dict[str, FieldInfo]:
        """Return the options by the names that users give them."""
        return {field.alias or name: field for name, field in cls.model_fields.items()}

    def given(self, kind: "type[Options] | None" = None) -> dict[str, Any]:
        """Return the options that differ from their defaults: all, or those that another class has too."""
        return self.model_dump(
            include=set((kind or type(self)).model_fields), exclude_defaults=True, by_alias=True
        )


def as_typed(value: Any) -> Any:
    if isinstance(value, list | tuple):
        return [as_typed(member) for member in value]
    return os.fspath(value).strip() if isinstance(value, str | os.PathLike) else value


def in_words(fault: Mapping[str, Any], field: FieldInfo) -> str:
    name, value = f"`{fault['loc'][0]}`", repr(str(fault["input"])[:40])
    match fault["type"]:
        case "value_error":
            return str(fault["ctx"]["error"])
        case "missing":
            return f"Give {name}."
        case "literal_error":
            return f"Unknown {name} {value}: choose from {', '.join(choices_of(field))}."
        case "string_pattern_mismatch" if field.examples:
            return f"{name} is a code such as {field.examples[0]!r}, not {value}."
        case "int_parsing" | "greater_than_equal":
            return f"{name} is a whole number from {fault.get('ctx', {}).get('ge', 1)} up, not {value}."
    return f"{name}: {fault['msg']}."


def types_in(hint: Any) -> Iterator[Any]:
    """Yield a type and all that it is made of."""
    yield hint
    for part in () if get_origin(hint) is Literal else get_args(hint):
        yield from types_in(part)


def choices_of(field: FieldInfo) -> list[str]:
    return [
        word for one in types_in(field.annotation) if get_origin(one) is Literal for word in get_args(one)
    ]


def kind_of(field: FieldInfo) -> type:
    """Return how an option is typed in: as a switch, a number, several texts, or one text."""
    kinds = [get_origin(one) or one for one in types_in(field.annotation)]
    if list in kinds and (kinds[0] is list or str not in get_args(field.annotation)):
        return list
    return next((kind for kind in (str, bool, int, float) if kind in kinds), str)


def mark_of(field: FieldInfo, name: Literal["short", "local"]) -> Any:
    return field.json_schema_extra.get(f"x-{name}") if isinstance(field.json_schema_extra, dict) else None
