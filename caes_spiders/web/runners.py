"""Where the web application's crawls run: in a process of their own, or on scrapyd.

A runner knows its crawl by name, so a server that was restarted can still find and stop it.
"""

import json
import os
import sys
import tempfile
import threading
import time
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any, Protocol
from urllib.parse import unquote, urlencode, urlsplit
from urllib.request import Request, urlopen

import psutil
from w3lib.http import basic_auth_header

from caes_spiders.schema.errors import CaesError
from caes_spiders.schema.folders import data_folder, keep_private, make_private_folder

# What comes over HTTP may name neither files nor private hosts.
UNTRUSTED = {"CAES_TRUST_ARGUMENTS": "0"}
CRAWLER = "caes_spiders.web.crawler"
POLL_INTERVAL, STOP_TIMEOUT, SCRAPYD_TIMEOUT = 0.2, 8, 10
LOG_TAIL_BYTES, KEPT_LOGS = 20_000, 100


class ScrapydError(CaesError):
    """scrapyd cannot be reached, or refuses."""


class Runner(Protocol):
    """What runs one crawl."""

    def start(self, arguments: Mapping[str, str]) -> None: ...

    def find(self) -> bool:
        """Take over a crawl that an earlier server started. Tell whether it is within reach."""

    def wait(self) -> None: ...

    def stop(self) -> None: ...

    def log(self) -> str: ...


def log_path(run_id: int) -> Path:
    return data_folder() / "logs" / f"{run_id}.log"


def read_log(run_id: int) -> str:
    with suppress(OSError), log_path(run_id).open("rb") as file:
        file.seek(max(0, file.seek(0, os.SEEK_END) - LOG_TAIL_BYTES))
        return file.read().decode("utf-8", "replace")
    return ""


class LocalRunner:
    process: psutil.Process

    def __init__(self, run_id: int, name: str) -> None:
        self.run_id, self.name = run_id, name

    def start(self, arguments: Mapping[str, str]) -> None:
        command = [sys.executable, "-P", "-m", CRAWLER, self.name]
        environment = {**os.environ, **UNTRUSTED, "SCRAPY_SETTINGS_MODULE": "caes_spiders.settings"}
        make_private_folder(data_folder())
        keep_private(make_private_folder(log_path(self.run_id).parent))
        log_path(self.run_id - KEPT_LOGS).unlink(missing_ok=True)
        with tempfile.TemporaryFile() as given, log_path(self.run_id).open("wb") as log:
            keep_private(log_path(self.run_id))
            given.write(json.dumps(arguments).encode())
            given.seek(0)
            self.process = psutil.Popen(
                command, stdin=given, stdout=log, stderr=log, env=environment, start_new_session=True
            )

    def find(self) -> bool:
        for process in psutil.process_iter(["cmdline"]):
            if (process.info["cmdline"] or [])[-2:] == [CRAWLER, self.name]:
                self.process = process
                return True
        return False

    def wait(self) -> None:
        if isinstance(self.process, psutil.Popen):
            self.process.wait()
        # Another's child stays a zombie until it is collected, which in a container may be never.
        with suppress(psutil.NoSuchProcess):
            while self.process.is_running() and self.process.status() != psutil.STATUS_ZOMBIE:
                time.sleep(POLL_INTERVAL)

    def stop(self) -> None:
        with suppress(psutil.NoSuchProcess):
            self.process.terminate()
        backstop = threading.Timer(STOP_TIMEOUT, self.kill)
        backstop.daemon = True
        backstop.start()

    def kill(self) -> None:
        with suppress(psutil.NoSuchProcess):
            self.process.kill()

    def log(self) -> str:
        return read_log(self.run_id)


class ScrapydRunner:
    def __init__(self, server: str, name: str) -> None:
        url, self.name = urlsplit(server), name
        self.server = url._replace(netloc=url.netloc.rpartition("@")[2]).geturl().rstrip("/")
        self.login = url.username and basic_auth_header(
            unquote(url.username), unquote(url.password or ""), "utf-8"
        )

    def start(self, arguments: Mapping[str, str]) -> None:
        settings = [("setting", f"{key}={value}") for key, value in UNTRUSTED.items()]
        self.call(
            "schedule.json", [("spider", "search"), ("jobid", self.name), *arguments.items(), *settings]
        )

    def find(self) -> bool:
        return True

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
            raise ScrapydError(f"scrapyd cannot be reached: {error}. Check CAES_SCRAPYD_URL.") from error
        if answer.get("status") != "ok":
            raise ScrapydError(f"scrapyd refused: {str(answer.get('message'))[-200:]}. Run scrapyd-deploy.")
        return answer

    def wait(self) -> None:
        with suppress(ScrapydError):
            while self.call(f"status.json?job={self.name}")["currstate"] in ("pending", "running"):
                time.sleep(1)

    def stop(self) -> None:
        self.call("cancel.json", [("job", self.name)])

    def log(self) -> str:
        with suppress(OSError), self.open(f"logs/caes/search/{self.name}.log") as response:
            return str(response.read()[-LOG_TAIL_BYTES:].decode("utf-8", "replace"))
        return ""
