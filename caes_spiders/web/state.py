"""What routes are handed: the knowledge base, the crawls, and the user's profile."""

from collections.abc import AsyncIterator, Iterator
from typing import Annotated

from fastapi import Depends, Path, Request
from sqlalchemy import Connection

from caes_spiders.schema.profile import Profile
from caes_spiders.services.watching.scheduler import Scheduler
from caes_spiders.store.database import Database
from caes_spiders.store.user_profile import profile_for
from caes_spiders.web.commands import Commands
from caes_spiders.web.crawls import Crawls

MAX_ID = 2**31 - 1


def crawls_of(request: Request) -> Crawls:
    crawls: Crawls = request.app.state.crawls
    return crawls


def scheduler_of(request: Request) -> Scheduler:
    scheduler: Scheduler = request.app.state.scheduler
    return scheduler


def commands_of(request: Request) -> Commands:
    commands: Commands = request.app.state.commands
    return commands


def database_of(request: Request) -> Database:
    return crawls_of(request).database


async def turn_to_read(request: Request) -> AsyncIterator[None]:
    """Let a burst of requests wait here, where it holds no thread and none of the database's connections."""
    async with request.app.state.readers:
        yield


def reader_of(request: Request, _: Annotated[None, Depends(turn_to_read)]) -> Iterator[Connection]:
    with database_of(request).read() as connection:
        yield connection


def profile_of(request: Request) -> Profile:
    return profile_for(crawls_of(request).settings, database_of(request))


def base_profile_of(request: Request) -> Profile:
    """Return the options that the settings alone give."""
    return profile_for(crawls_of(request).settings, None)


Running = Annotated[Crawls, Depends(crawls_of)]
Scheduling = Annotated[Scheduler, Depends(scheduler_of)]
Waiting = Annotated[Commands, Depends(commands_of)]
Stored = Annotated[Database, Depends(database_of)]
Reader = Annotated[Connection, Depends(reader_of)]
Learned = Annotated[Profile, Depends(profile_of)]
Configured = Annotated[Profile, Depends(base_profile_of)]
Id = Annotated[int, Path(ge=1, le=MAX_ID)]
