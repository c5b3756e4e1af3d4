"""Schemathesis against a server in this process, which can start no program and reach nothing but itself."""

import os
import socket
import subprocess
import threading
from unittest.mock import Mock

import pytest
import schemathesis
import uvicorn
from hypothesis import Phase, given, settings, strategies
from schemathesis import GenerationMode

from caes_spiders.schema.errors import CaesError
from caes_spiders.web.app import create_app
from tests.support import pages
from tests.support.loopback import wait_until
from tests.support.stored import store_run

# FUZZ_EXAMPLES=100 searches further.
EXAMPLES = int(os.environ.get("FUZZ_EXAMPLES", "4"))
# They would start a watch's crawl, or take seconds to fit a model.
LEFT_OUT = r"POST /api/(watches/\{name\}/run|training)$"
STORED = {"id": 1, "page_id": 1, "url": "https://shop.example/1", "site": "shop.example"}
# Beyond 64 KB, once encoded, uvicorn hangs up before the application is asked.
MAX_ADDRESS_LENGTH = 20_000


def confine(monkeypatch, own_address):
    connect = socket.socket.connect

    def look_up(host, port, *_, **__):
        if (host, port) != own_address:
            raise socket.gaierror("Only the server under test has an address.")
        return [(socket.AF_INET, socket.SOCK_STREAM, 0, "", own_address)]

    def connect_to_own(connection, address):
        assert address == own_address
        return connect(connection, address)

    monkeypatch.setattr(socket, "getaddrinfo", look_up)
    monkeypatch.setattr(socket.socket, "connect", connect_to_own)
    monkeypatch.setattr(
        subprocess.Popen, "_execute_child", Mock(side_effect=OSError("No program may start."))
    )
    monkeypatch.setenv("no_proxy", "*")


@pytest.fixture
def server(monkeypatch):
    app, listener = create_app(), socket.create_server(("127.0.0.1", 0))
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    shop = {f"https://shop.example/{n}": pages.product(f"Kettle K{n}") for n in range(3)}
    store_run(app.state.caes.database, shop, drops=[("https://shop.example/gone", "not_found")])
    confine(monkeypatch, listener.getsockname())
    app.state.caes.crawls.runner_for = lambda *_: Mock(log=lambda: "")
    app.state.caes.run_job = Mock(side_effect=CaesError("Nothing is fetched in this test."))
    # Without its lifespan the server runs no watch and sends no alert.
    running = uvicorn.Server(uvicorn.Config(app, lifespan="off", log_level="error"))
    thread = threading.Thread(target=running.run, args=([listener],))
    thread.start()
    wait_until(lambda: running.started)
    yield f"http://127.0.0.1:{listener.getsockname()[1]}"
    running.should_exit = True
    thread.join()


def about_stored(values):
    """Return generated values with a stored page, run or site in place of one that cannot exist."""
    if not isinstance(values, dict):
        return values
    return {name: STORED.get(name, value) if value else value for name, value in values.items()}


def faults_of(operation, mode):
    faults = []

    @settings(max_examples=EXAMPLES, phases=[Phase.generate])
    @given(operation.as_strategy(generation_mode=mode), strategies.booleans())
    def send(case, is_about_stored):
        if is_about_stored:
            case.path_parameters, case.query, case.body = map(
                about_stored, (case.path_parameters, case.query, case.body)
            )
        if (
            len(ascii([case.path_parameters, case.query])) < MAX_ADDRESS_LENGTH
            and case.call().status_code >= 500
        ):
            faults.append(case.as_curl_command())

    send()
    return faults[:1]


def test_no_request_gives_a_server_error(server):
    schema = schemathesis.openapi.from_url(f"{server}/openapi.json").exclude(name_regex=LEFT_OUT)
    operations = [found.ok() for found in schema.get_all_operations()]
    # What deletes comes last, so that the others meet stored data.
    operations.sort(key=lambda operation: operation.method == "delete")
    assert len(operations) > 60
    modes = {True: list(GenerationMode), False: [GenerationMode.POSITIVE]}
    faults = [
        fault
        for operation in operations
        for mode in modes[bool(operation.query or operation.body)]
        for fault in faults_of(operation, mode)
    ]
    assert faults == []
