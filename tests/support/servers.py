"""Fixtures for real programs. Where one is not installed, its tests skip and say so."""

import os
import shutil
import socket
import subprocess
import tempfile
import uuid
from contextlib import closing, contextmanager
from pathlib import Path

import psycopg
import pytest

from caes_spiders.crawling.downloads.browser.chromium import find_browser
from caes_spiders.store.database import Database
from tests.support.loopback import Site, free_port, is_listening, wait_until


def program(name, package):
    found = shutil.which(name) or max(Path("/usr/lib/postgresql").glob(f"*/bin/{name}"), default=None)
    return str(found) if found else pytest.skip(f"{name} is not installed (Debian: {package})")


@contextmanager
def running(command, port, **options):
    with subprocess.Popen(
        command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL, **options
    ) as process:
        try:
            wait_until(lambda: is_listening(port) or process.poll() is not None)
            assert process.poll() is None, f"{command[0]} did not start"
            yield process
        finally:
            process.terminate()


@pytest.fixture
def serve():
    """Return a function that starts a site."""
    sites = []

    def start(*arguments, **options):
        sites.append(Site(*arguments, **options))
        return sites[-1]

    yield start
    for site in sites:
        site.shutdown()
        site.socket.close()


@pytest.fixture(scope="session")
def chromium():
    return find_browser(os.environ.get("CAES_BROWSER_PATH")) or pytest.skip("Chromium is not installed")


class Postgres:
    def __init__(self, folder):
        self.control, self.folder, self.port = program("pg_ctl", "postgresql"), folder, free_port()
        # PostgreSQL refuses to run as root.
        self.user = "postgres" if os.geteuid() == 0 else None
        if self.user:
            shutil.chown(folder, self.user)
        self.run("init", "-o", "--username=caes --auth=trust --encoding=UTF8 --locale=C.UTF-8 --no-sync")

    def run(self, *options):
        command = [self.control, "-D", f"{self.folder}/data", *options]
        subprocess.run(command, user=self.user, cwd=self.folder, check=True, stdout=subprocess.DEVNULL)

    def start(self):
        self.run(
            "start", "-l", f"{self.folder}/log", "-o", f"-p {self.port} -h 127.0.0.1 -k {self.folder} -F"
        )

    @contextmanager
    def stopped(self):
        self.run("stop", "-m", "fast")
        try:
            yield
        finally:
            self.start()


@pytest.fixture(scope="session")
def postgres_process():
    with tempfile.TemporaryDirectory() as folder:
        server = Postgres(folder)
        server.start()
        yield server
        server.run("stop", "-m", "immediate")


@pytest.fixture(scope="session")
def postgres_server(postgres_process):
    return f"postgresql://caes@127.0.0.1:{postgres_process.port}"


@pytest.fixture
def postgres(postgres_server, monkeypatch):
    """Point CaES at a new, empty PostgreSQL database."""
    name = f"test_{uuid.uuid4().hex}"
    with psycopg.connect(f"{postgres_server}/postgres", autocommit=True) as connection:
        connection.execute(f"CREATE DATABASE {name}")
    monkeypatch.setenv("CAES_DATABASE_URL", f"{postgres_server}/{name}")


@pytest.fixture(params=["sqlite", "postgres"])
def either_database(request):
    """Run a test on each kind of database, which is not opened yet."""
    if request.param == "postgres":
        request.getfixturevalue("postgres")


@pytest.fixture
def database(either_database):
    with closing(Database()) as opened:
        yield opened


class Redis:
    def __init__(self, folder):
        self.folder, self.port = folder, free_port()
        self.url = f"redis://127.0.0.1:{self.port}"

    def start(self):
        options = ["--bind", "127.0.0.1", "--port", str(self.port), "--save", ""]
        command = [program("redis-server", "redis-server"), *options]
        self.process = subprocess.Popen(command, cwd=self.folder, stdout=subprocess.DEVNULL)
        wait_until(lambda: is_listening(self.port))

    def stop(self, *, save=False):
        if save:
            with socket.create_connection(("127.0.0.1", self.port)) as connection:
                connection.sendall(b"SHUTDOWN SAVE\r\n")
                connection.recv(1)
        else:
            self.process.kill()
        self.process.wait()


@pytest.fixture
def redis_server(tmp_path, monkeypatch):
    server = Redis(tmp_path)
    server.start()
    monkeypatch.setenv("CAES_REDIS_URL", server.url)
    yield server
    server.stop()
