"""Makes a route of an operation. Its parameters become the path, the query or the body, by their types."""

import inspect
from collections.abc import Callable
from contextlib import ExitStack
from typing import Annotated, Any, get_args, get_type_hints

from fastapi import APIRouter, Query
from fastapi.concurrency import run_in_threadpool
from fastapi.responses import FileResponse, JSONResponse, PlainTextResponse, Response
from pydantic import BaseModel, ConfigDict, Field, create_model

from caes_spiders.schema.errors import about
from caes_spiders.schema.inputs import MAX_ID, Id
from caes_spiders.services.uploads import uploaded
from caes_spiders.web.state import Caes
from caes_spiders.web.transfers import FILE_BODY, RawBody, download

router = APIRouter(prefix="/api")

Parameters = dict[str, tuple[Any, Any]]
"""The type and the default of each, as pydantic takes them. A required one has `...`."""

WINDOW: Parameters = {
    "limit": (Annotated[int, Field(ge=1, le=200)], 20),
    "offset": (Annotated[int, Field(ge=0, le=MAX_ID)], 0),
}
NEXT_OFFSET = (int | None, Field(description="The `offset` of the next page; null on the last."))


def route(
    line: str,
    operation: Callable[..., Any],
    *,
    status: int = 200,
    key: str | None = None,
    paged: bool = False,
    file: tuple[str, Any] | None = None,
) -> None:
    """Answer `line`, such as "GET /topics", by an operation. Its keyword-only parameters are not offered.

    The answer stands under `key`, or is `paged` by `limit` and `offset`. An operation with a `file` writes a
    download or reads the body; here that is the file's name and a `Literal` of its formats.
    """
    method, path = line.split()
    name = f"{operation.__module__.rpartition('.')[2]}_{operation.__name__}".rstrip("_")
    own, returned = parameters_of(operation), inspect.signature(operation).return_annotation
    in_path = {
        one: (Id if one == "id" else hint, ...) for one, (hint, _) in own.items() if f"{{{one}}}" in path
    }
    rest = {one: spec for one, spec in own.items() if one not in (*in_path, "file")} | (
        WINDOW if paged else {}
    )
    blamed = [*in_path] or [one for one in rest if one not in WINDOW and not is_model(rest[one][0])]
    if file:
        rest["format"] = (file[1], get_args(file[1])[0])
    has_body = method == "POST" and not file and bool(rest) and not is_model(next(iter(rest.values()))[0])
    if has_body:
        rest = {"body": (model(f"{name}_body", rest), ...)}
    elif method != "POST" or file:
        rest = {one: (Annotated[hint, Query()], default) for one, (hint, default) in rest.items()}

    def call(caes: Any, **given: Any) -> Any:
        given |= dict(given.pop("body")) if has_body else {}
        with about(blamed[0] if len(blamed) == 1 else None), ExitStack() as stack:
            if file:
                file_name = f"{file[0].format(**given)}.{given.pop('format')}"
                if method == "GET":
                    return download(file_name, lambda path: operation(caes, file=path, **given))
                (given["file"],) = stack.enter_context(uploaded([(file_name, given.pop("content"))]))
            return one_page(operation, caes, **given) if paged else operation(caes, **given)

    async def endpoint(**given: Any) -> Any:
        answer = await (
            operation(**given) if inspect.iscoroutinefunction(operation) else run_in_threadpool(call, **given)
        )
        return {key: answer} if key else answer._asdict() if hasattr(answer, "_asdict") else answer

    is_download, is_upload = file and method == "GET", file and method == "POST"
    taken = {"caes": (Caes, ...)} | in_path | rest | ({"content": (RawBody, ...)} if is_upload else {})
    endpoint.__signature__ = signature_of(taken)  # type: ignore[attr-defined]
    kind: type[Response] = (
        FileResponse if is_download else PlainTextResponse if returned is str else JSONResponse
    )
    router.add_api_route(
        path,
        endpoint,
        methods=[method],
        name=name,
        description=inspect.getdoc(operation),
        status_code=204 if returned is None and not file else status,
        response_model=answer_type(name, returned, key, paged) if kind is JSONResponse else None,
        response_class=kind,
        openapi_extra=FILE_BODY if is_upload else None,
    )


def parameters_of(operation: Callable[..., Any]) -> Parameters:
    _, *parameters = inspect.signature(operation).parameters.values()
    offered = (one for one in parameters if one.kind != one.KEYWORD_ONLY)
    return {one.name: (one.annotation, ... if one.default is one.empty else one.default) for one in offered}


def signature_of(parameters: Parameters) -> inspect.Signature:
    kind, empty = inspect.Parameter.KEYWORD_ONLY, inspect.Parameter.empty
    return inspect.Signature(
        [
            inspect.Parameter(name, kind, annotation=hint, default=empty if default is ... else default)
            for name, (hint, default) in parameters.items()
        ]
    )


def is_model(hint: Any) -> bool:
    return isinstance(hint, type) and issubclass(hint, BaseModel)


def model(name: str, fields: dict[str, Any]) -> type[BaseModel]:
    return create_model(name.title().replace("_", ""), __config__=ConfigDict(extra="forbid"), **fields)


def answer_type(name: str, returned: Any, key: str | None, paged: bool) -> Any:
    """Return the type of the JSON. A named tuple is an object."""
    if hasattr(returned, "_fields"):
        hints = get_type_hints(returned)
    elif key or paged:
        hints = {key or "results": returned}
    else:
        return returned
    fields = {field: (hint, ...) for field, hint in hints.items()}
    return model(name, fields | ({"next_offset": NEXT_OFFSET} if paged else {}))


def one_page(
    operation: Callable[..., Any], caes: Any, limit: int, offset: int, **given: Any
) -> dict[str, Any]:
    """Return one page of results. One more is fetched, to tell whether another page follows."""
    if "limit" in parameters_of(operation):
        found = operation(caes, limit=limit + 1, offset=offset, **given)
    else:
        found = operation(caes, **given)[offset : offset + limit + 1]
    answer = {"results": found} if isinstance(found, list) else found._asdict()
    results = answer["results"]
    return answer | {"results": results[:limit], "next_offset": offset + limit if results[limit:] else None}
