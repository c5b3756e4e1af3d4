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

from caes_spiders.schema.errors import CaesError, NotStoredError
from caes_spiders.schema.plain import plain_value
from caes_spiders.services.watching.running import BusyError
from caes_spiders.services.watching.scheduler import Scheduler
from caes_spiders.settings.configuration import read_configuration
from caes_spiders.store.database import Database, DatabaseError
from caes_spiders.web import api, views
from caes_spiders.web.commands import Commands
from caes_spiders.web.crawls import Crawls
from caes_spiders.web.guard import Guard, is_for_programs, is_loopback
from caes_spiders.web.rendering import render

MAX_READERS = 16


def create_app(host: str = "127.0.0.1") -> FastAPI:
    """Return the application, for a server that listens on this address."""
    token = read_configuration().token
    if not token and not is_loopback(host):
        raise CaesError(
            f"To listen on {host}, set CAES_TOKEN to a long secret. Clients must send that token."
        )
    # FastAPI's own documentation pages load scripts from outside.
    app = FastAPI(title="CaES", docs_url=None, redoc_url=None, lifespan=lifespan)
    app.state.crawls = Crawls(Database())
    app.state.scheduler = Scheduler(app.state.crawls.database)
    app.state.commands, app.state.readers = Commands(), asyncio.Semaphore(MAX_READERS)
    for router in api.ROUTERS:
        app.include_router(router, prefix=api.PREFIX)
    for router in views.ROUTERS:
        app.include_router(router, include_in_schema=False)
    app.mount("/static", StaticFiles(packages=[("caes_spiders.web", "static")]))
    for kind in (CaesError, HTTPException, RequestValidationError):
        app.add_exception_handler(kind, explain)
    app.add_middleware(Guard, token=token)
    return app


@asynccontextmanager
async def lifespan(app: FastAPI) -> AsyncIterator[None]:
    app.state.scheduler.start()
    yield
    await asyncio.to_thread(app.state.scheduler.close)
    await asyncio.to_thread(app.state.crawls.close)


def explain(request: Request, error: Exception) -> Response:
    """Answer an error in JSON or as a page, with the field at fault and never with the input itself."""
    detail: Any
    status, headers = 422, None
    if isinstance(error, HTTPException):
        status, detail, headers = error.status_code, error.detail, error.headers
    elif isinstance(error, RequestValidationError):
        detail = [{name: fault[name] for name in ("loc", "msg", "type")} for fault in error.errors()]
    elif isinstance(error, BusyError):
        status, detail = 409, str(error)
    elif isinstance(error, DatabaseError):
        status, detail = 503, str(error)
    else:
        field, status = getattr(error, "field", None), 404 if isinstance(error, NotStoredError) else 422
        place = (
            "path"
            if field in request.path_params
            else "query"
            if field in request.query_params or request.method == "GET"
            else "body"
        )
        detail = [{"loc": [place, field] if field else [place], "msg": str(error), "type": "value_error"}]
    if is_for_programs(request.scope["path"]):
        return JSONResponse({"detail": plain_value(detail)}, status, headers)
    if isinstance(error, RequestValidationError):
        detail = " ".join(f"{fault['loc'][-1]}: {fault['msg']}." for fault in detail)
    return render(
        "error", status, message=plain_value(str(error) if isinstance(error, CaesError) else detail)
    )
