"""A command's flags, derived from the options that it takes."""

import inspect
from collections.abc import Callable
from typing import Annotated, Any, TypeVar

import typer
from pydantic.fields import FieldInfo

from caes_spiders.schema.inputs import Options, choices_of, kind_of, mark_of

Command = TypeVar("Command", bound=Callable[..., None])


def with_flags(options: type[Options]) -> Callable[[Command], Command]:
    """Give a command, as its `**given`, a flag for each option that is not among its own parameters."""

    def extend(command: Command) -> Command:
        own = {
            name: one
            for name, one in inspect.signature(command).parameters.items()
            if one.kind != one.VAR_KEYWORD
        }
        added = [flag(name, field) for name, field in options.declared().items() if name not in own]
        parameters = [one.replace(kind=one.KEYWORD_ONLY) for one in (*added, *own.values())]
        command.__signature__ = inspect.Signature(parameters)  # type: ignore[attr-defined]
        command.__annotations__ = {one.name: one.annotation for one in parameters}
        return command

    return extend


def help_of(field: FieldInfo) -> str:
    choices = choices_of(field)
    remarks = [
        field.description,
        f"One of {', '.join(choices)}." if choices else field.examples and f"Such as: {field.examples[0]}.",
        kind_of(field) is list and "May be repeated.",
        not field.is_required() and field.default and f"By default {field.default}.",
    ]
    return " ".join(map(str, filter(None, remarks)))


def flag(name: str, field: FieldInfo) -> inspect.Parameter:
    names = filter(None, (f"--{name.replace('_', '-')}", mark_of(field, "short")))
    option = typer.Option(*names, help=help_of(field))
    hint: Any = list[str] if (kind := kind_of(field)) is list else kind
    return inspect.Parameter(
        name, inspect.Parameter.KEYWORD_ONLY, default=None, annotation=Annotated[hint | None, option]
    )
