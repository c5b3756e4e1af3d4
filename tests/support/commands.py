"""The commands, run as a user runs them."""

import json
import os
import re
import subprocess
import sys
import tempfile
from dataclasses import dataclass
from pathlib import Path

from typer.testing import CliRunner

from caes_spiders.cli import app

PROJECT = Path(__file__).parents[2]
QUICK = {"DOWNLOAD_DELAY": 0, "CONCURRENT_REQUESTS_PER_DOMAIN": 8}


@dataclass
class Crawl:
    status: int
    log: str
    items: list

    @property
    def drops(self):
        """The reason for each dropped address."""
        return dict(re.findall(r"Dropped '(\S+)': (\w+)", self.log))

    @property
    def titles(self):
        return sorted(item["title"] for item in self.items)

    @property
    def last_line(self):
        return self.log.splitlines()[-1]


def crawl_command(*options, **given):
    """Names in capitals are settings, and the others arguments."""
    command = [sys.executable, "-m", "scrapy", "crawl", "search", *map(str, options)]
    for name, value in (QUICK | given).items():
        command += ["-s" if name.isupper() else "-a", f"{name}={value}"]
    return command


def read_feed(path):
    return [json.loads(line) for line in path.read_bytes().splitlines()] if path.exists() else []


def crawl(*options, env=None, **given):
    with tempfile.TemporaryDirectory() as folder:
        feed = Path(folder) / "feed.jsonl"
        command = crawl_command("-O", feed, *options, **given)
        done = subprocess.run(
            command, cwd=PROJECT, env=os.environ | (env or {}), capture_output=True, text=True, timeout=240
        )
        assert "Traceback" not in done.stderr, done.stderr
        return Crawl(done.returncode, done.stderr, read_feed(feed))


def start_crawl(*options, **given):
    return subprocess.Popen(crawl_command(*options, **given), cwd=PROJECT, stderr=subprocess.DEVNULL)


def caes(*arguments):
    """Run a command that does not crawl."""
    return CliRunner().invoke(app, list(map(str, arguments)), catch_exceptions=False)


def caes_json(*arguments):
    done = caes(*arguments, "--json")
    assert done.exit_code == 0, done.output
    return json.loads(done.stdout)


def caes_process(*arguments, cwd):
    command = [sys.executable, "-m", "caes_spiders", *map(str, arguments)]
    return subprocess.run(command, cwd=cwd, capture_output=True, text=True, timeout=240)
