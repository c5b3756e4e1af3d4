"""The commands that a request waits for. Each runs as a process, so that all the crawler's rules apply."""

import asyncio
import os
import sys
from collections.abc import AsyncIterator, Mapping
from contextlib import asynccontextmanager
from typing import NamedTuple

from fastapi import HTTPException

from caes_spiders.schema.errors import CaesError
from caes_spiders.schema.plain import plain_value
from caes_spiders.spiders.arguments import as_text
from caes_spiders.web.runners import UNTRUSTED

# A few jobs run at once and a few more wait, so that threads stay free for other requests.
MAX_RUNNING, MAX_WAITING = 4, 32
TIMEOUT = 300


class Answer(NamedTuple):
    output: bytes
    remarks: list[str]
    """What the command said beside its output."""


class Commands:
    def __init__(self) -> None:
        self.begun, self.places = 0, asyncio.Semaphore(MAX_RUNNING)

    @asynccontextmanager
    async def place(self) -> AsyncIterator[None]:
        if self.begun >= MAX_RUNNING + MAX_WAITING:
            raise HTTPException(
                429, "Too many extractions are under way. Try again shortly.", {"Retry-After": "2"}
            )
        self.begun += 1
        try:
            async with self.places:
                yield
        finally:
            self.begun -= 1

    async def run(self, name: str, subject: str, options: Mapping[str, object]) -> Answer:
        """Run `caes NAME --json`, and raise its error as our own."""
        flags = [f"--{option}={plain_value(as_text(value))}" for option, value in options.items() if value]
        command = [sys.executable, "-P", "-m", "caes_spiders", name, "--json", *flags, "--", subject]
        async with self.place():
            pipe = asyncio.subprocess.PIPE
            process = await asyncio.create_subprocess_exec(
                *command, stdout=pipe, stderr=pipe, env=os.environ | UNTRUSTED
            )
            try:
                output, errors = await asyncio.wait_for(process.communicate(), TIMEOUT)
            except TimeoutError:
                raise CaesError(f"It took more than {TIMEOUT // 60} minutes. Ask for fewer pages.") from None
            finally:
                if process.returncode is None:
                    process.kill()
        said = [line.removeprefix("caes: ") for line in errors.decode(errors="replace").splitlines() if line]
        if process.returncode:
            raise CaesError(said[-1] if said else "The job was stopped before its end.")
        return Answer(output, said)
