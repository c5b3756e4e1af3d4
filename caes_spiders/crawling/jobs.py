"""A job: one function call in a process of its own.

Twisted's reactor starts only once in a process, so every crawl beyond a command's own runs this way. The call
goes to the process through its standard input, where no list of processes shows its secrets, and the answer
comes back through its standard output.
"""

import os
import pickle
import subprocess
import sys
import threading
from collections.abc import Callable, Mapping
from concurrent.futures import Future
from contextlib import suppress
from typing import IO, Any, Generic, TypeVar

from caes_spiders.schema.errors import CaesError

Value = TypeVar("Value")

# Seconds between asking a job to stop and killing it.
STOP_TIMEOUT = 8
PROGRAM = f"import {__name__} as jobs; jobs.main()"

channel: IO[bytes] | None = None
"""In a job's process, the way back to its parent."""


class JobDiedError(CaesError):
    """The process ended with no answer."""


class Job(Generic[Value]):
    def __init__(
        self,
        call: Callable[[], Value],
        *,
        environment: Mapping[str, str] | None = None,
        folder: str | None = None,
        log: IO[bytes] | int | None = None,
        listener: Callable[[Any], object] = lambda _: None,
        is_detached: bool = False,
    ) -> None:
        """Start `call`, which must pickle. `listener` gets what it passes to `report`, in a thread.

        A job ends with this process, unless it `is_detached`.
        """
        request, pipe = pickle.dumps((call, is_detached)), subprocess.PIPE
        self.answer: Future[Value] = Future()
        """Set once the process has ended."""
        self.answer.set_running_or_notify_cancel()
        # In a session of its own it gets no Ctrl-C, so it is stopped only once, by `stop`.
        self.process = subprocess.Popen(
            [sys.executable, "-P", "-c", PROGRAM],
            stdin=pipe,
            stdout=pipe,
            stderr=log,
            cwd=folder,
            env={**os.environ, **(environment or {})},
            start_new_session=True,
        )
        threading.Thread(target=self.follow, args=(request, listener), daemon=True).start()

    def follow(self, request: bytes, listener: Callable[[Any], object]) -> None:
        assert self.process.stdin and self.process.stdout
        value: Any
        kind, value = "error", JobDiedError("The crawler stopped before its end.")
        try:
            with suppress(OSError, EOFError, pickle.UnpicklingError):
                self.process.stdin.write(request)
                self.process.stdin.flush()
                while (message := pickle.load(self.process.stdout))[0] == "report":
                    listener(message[1])
                kind, value = message
        except Exception as error:  # noqa: BLE001  The listener's, which its owner gets as the answer.
            value = error
            self.process.kill()
        self.process.wait()
        with suppress(OSError), self.process.stdin, self.process.stdout:
            pass
        (self.answer.set_exception if kind == "error" else self.answer.set_result)(value)

    def stop(self) -> None:
        """Ask the job to end in good order, and return at once. If it does not, it is killed."""
        if not self.answer.done():
            self.process.terminate()
            backstop = threading.Timer(STOP_TIMEOUT, self.process.kill)
            backstop.daemon = True
            backstop.start()


def report(value: object, kind: str = "report") -> None:
    """In a job, send a value to its listener. The parent may be gone."""
    if channel:
        with suppress(OSError):
            channel.write(pickle.dumps((kind, value)))
            channel.flush()


def end_with_parent() -> None:
    os.read(sys.stdin.fileno(), 1)  # It returns when the parent's end of the pipe closes.
    os._exit(1)


def main() -> None:
    global channel
    channel = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)  # What the call prints goes to the log.
    call, is_detached = pickle.load(sys.stdin.buffer)
    if not is_detached:
        threading.Thread(target=end_with_parent, daemon=True).start()
    try:
        report(call(), "result")
    except CaesError as error:
        report(error, "error")
