"""Where a server's crawls run: as a job on this machine, or on scrapyd."""

import json
import os
import time
from collections.abc import Mapping
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Any, Protocol
from urllib.parse import unquote, urlencode, urlsplit
from urllib.request import Request, urlopen

from w3lib.http import basic_auth_header

from caes_spiders.crawling.jobs import Job
from caes_spiders.schema.errors import CaesError, UnavailableError
from caes_spiders.schema.folders import data_folder, keep_private, make_private_folder
from caes_spiders.services import crawler

# What a server's clients ask for may name neither files nor private hosts.
UNTRUSTED = {"CAES_TRUST_ARGUMENTS": "0"}
SCRAPYD_TIMEOUT = 10
LOG_TAIL_BYTES, KEPT_LOGS = 20_000, 100


class Runner(Protocol):
    """What runs one crawl."""

    def start(self, arguments: Mapping[str, Any]) -> None: ...

    def wait(self) -> None:
        """Return once the crawl has ended, or raise why it failed."""

    def stop(self) -> None: ...

    def log(self) -> str: ...


def log_path(run_id: int) -> Path:
    return data_folder() / "logs" / f"{run_id}.log"


def read_log(run_id: int) -> str:
    with suppress(OSError), log_path(run_id).open("rb") as file:
        file.seek(max(0, file.seek(0, os.SEEK_END) - LOG_TAIL_BYTES))
        return file.read().decode("utf-8", "replace")
    return ""


def logged_crawl(arguments: Mapping[str, Any]) -> None:
    crawler.crawl(arguments, {"LOG_LEVEL": "INFO"}, show=lambda: None)


class LocalRunner:
    def __init__(self, run_id: int, name: str) -> None:
        self.run_id, self.name = run_id, name

    def start(self, arguments: Mapping[str, Any]) -> None:
        make_private_folder(data_folder())
        keep_private(make_private_folder((path := log_path(self.run_id)).parent))
        log_path(self.run_id - KEPT_LOGS).unlink(missing_ok=True)
        with path.open("wb") as log:
            keep_private(path)
            call = partial(logged_crawl, {**arguments, "_job": self.name})
            self.job = Job(call, environment=UNTRUSTED, log=log, is_detached=True)

    def wait(self) -> None:
        self.job.answer.result()

    def stop(self) -> None:
        self.job.stop()

    def log(self) -> str:
        return read_log(self.run_id)


class ScrapydRunner:
    def __init__(self, server: str, name: str) -> None:
        url, self.name = urlsplit(server), name
        self.server = url._replace(netloc=url.netloc.rpartition("@")[2]).geturl().rstrip("/")
        self.login = url.username and basic_auth_header(
            unquote(url.username), unquote(url.password or ""), "utf-8"
        )

    def start(self, arguments: Mapping[str, Any]) -> None:
        texts = [(name, as_text(value)) for name, value in arguments.items()]
        settings = [("setting", f"{key}={value}") for key, value in UNTRUSTED.items()]
        self.call("schedule.json", [("spider", "search"), ("jobid", self.name), *texts, *settings])

    def open(self, route: str, body: bytes | None = None) -> Any:
        request = Request(f"{self.server}/{route}", body)
        if self.login:
            request.add_unredirected_header("Authorization", self.login.decode())
        return urlopen(request, timeout=SCRAPYD_TIMEOUT)

    def call(self, route: str, fields: list[tuple[str, str]] | None = None) -> dict[str, Any]:
        body = None if fields is None else urlencode([("project", "caes"), *fields]).encode()
        try:
            with self.open(route, body) as response:
                answer: dict[str, Any] = json.load(response)
        except (OSError, ValueError) as error:
            raise UnavailableError(f"scrapyd cannot be reached: {error}. Check CAES_SCRAPYD_URL.") from error
        if answer.get("status") != "ok":
            raise UnavailableError(
                f"scrapyd refused: {str(answer.get('message'))[-200:]}. Run scrapyd-deploy."
            )
        return answer

    def wait(self) -> None:
        with suppress(UnavailableError):
            while self.call(f"status.json?job={self.name}")["currstate"] in ("pending", "running"):
                time.sleep(1)
        if said := [line for line in self.log().splitlines() if line.startswith("caes: ")]:
            raise CaesError(said[-1].removeprefix("caes: "))

    def stop(self) -> None:
        self.call("cancel.json", [("job", self.name)])

    def log(self) -> str:
        with suppress(OSError), self.open(f"logs/caes/search/{self.name}.log") as response:
            return str(response.read()[-LOG_TAIL_BYTES:].decode("utf-8", "replace"))
        return ""


def as_text(value: object) -> str:
    """Return an argument as scrapyd takes it: texts one a line, and a structure as JSON."""
    if isinstance(value, list) and all(isinstance(member, str) for member in value):
        return "\n".join(value)
    return json.dumps(value) if isinstance(value, dict | list) else str(value)
