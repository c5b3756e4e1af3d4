"""The web application: the API, the pages, and the guard around both."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from typing import Any

from fastapi import FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.responses import JSONResponse
from fastapi.staticfiles import StaticFiles
from starlette.exceptions import HTTPException

from caes_spiders.schema.errors import CaesError
from caes_spiders.schema.plain import plain_value
from caes_spiders.services.monitoring import Monitor, Reply
from caes_spiders.services.server import Server
from caes_spiders.settings.configuration import read_configuration
from caes_spiders.web import api, firecrawl, views
from caes_spiders.web.guard import Guard, error_body, is_for_programs, is_loopback
from caes_spiders.web.templating import render, status_of

WORDING = {"json_invalid": "This is not JSON."}


def create_app(host: str = "127.0.0.1") -> FastAPI:
    """Return the application, for a server that listens on this address."""
    token = read_configuration().token
    if not token and not is_loopback(host):
        raise CaesError(
            f"To listen on {host}, set CAES_TOKEN to a long secret. Clients must send that token."
        )
    # FastAPI's own documentation pages load scripts from outside.
    app = FastAPI(title="CaES", docs_url=None, redoc_url=None, lifespan=lifespan)
    app.state.caes = Server()
    app.include_router(api.router)
    app.include_router(firecrawl.router, include_in_schema=False)
    for view in views.VIEWS:
        app.include_router(view.router, include_in_schema=False)
    monitor = Monitor(app.state.caes)
    app.get("/health", include_in_schema=False)(lambda: as_response(monitor.health()))
    app.get("/metrics", include_in_schema=False)(lambda: as_response(monitor.metrics()))
    app.mount("/static", StaticFiles(packages=[("caes_spiders.web", "static")]))
    for kind in (CaesError, HTTPException, RequestValidationError):
        app.add_exception_handler(kind, explain)
    app.add_middleware(Guard, token=token)
    return app


def as_response(reply: Reply) -> Response:
    return Response(reply.body, reply.status, media_type=reply.content_type)


@asynccontextmanager
async def lifespan(app: FastAPI) -> AsyncIterator[None]:
    app.state.caes.scheduler.start()
    yield
    await asyncio.to_thread(app.state.caes.close)


def explain(request: Request, error: Exception) -> Response:
    """Answer an error in JSON or as a page, with the field at fault and never with the input itself."""
    detail: Any
    if isinstance(error, HTTPException):
        status, detail, headers = error.status_code, error.detail, error.headers
    elif isinstance(error, RequestValidationError):
        status, headers = 422, None
        detail = [
            {
                "loc": one["loc"],
                "msg": WORDING.get(one["type"], one["msg"]).removeprefix("Value error, "),
                "type": one["type"],
            }
            for one in error.errors()
        ]
    else:
        assert isinstance(error, CaesError)
        status, detail = status_of(error), str(error)
        headers = {"Retry-After": "10"} if status == 429 else None
        if status in (404, 422):
            detail = [{"loc": place_of(error.field, request), "msg": detail, "type": "value_error"}]
    if is_for_programs(path := request.scope["path"]):
        status = 400 if status == 422 and path.startswith("/v2/") else status
        return JSONResponse(error_body(path, plain_value(detail)), status, headers)
    if isinstance(error, RequestValidationError):
        detail = " ".join(f"{fault['loc'][-1]}: {fault['msg']}." for fault in detail)
    elif status in (404, 405):
        detail = "There is no screen at this URL."
    return render(
        "error", status, message=plain_value(str(error) if isinstance(error, CaesError) else detail)
    )


def place_of(field: str | None, request: Request) -> list[str]:
    is_in_query = field in request.query_params or request.method == "GET"
    place = "path" if field in request.path_params else "query" if is_in_query else "body"
    return [place, field] if field else [place]
