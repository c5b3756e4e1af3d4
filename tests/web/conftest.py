import os
import sys
from contextlib import contextmanager

import pytest
from fastapi.testclient import TestClient
from playwright.sync_api import expect, sync_playwright

from caes_spiders.crawling.downloads.browser.chromium import FLAGS
from caes_spiders.web.app import create_app
from tests.support.loopback import free_port
from tests.support.servers import running

expect.set_options(timeout=90_000)


@pytest.fixture
def client():
    with TestClient(create_app(), "http://localhost") as client:
        client.database = client.app.state.caes.database
        yield client


@contextmanager
def browsing(chromium, variables, **options):
    """Yield a browser's context on `caes serve`."""
    port = free_port()
    command = [sys.executable, "-m", "caes_spiders", "serve", "--port", str(port)]
    with running(command, port, env=os.environ | variables), sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=chromium, args=FLAGS)
        yield browser.new_context(base_url=f"http://127.0.0.1:{port}", **options)
        browser.close()


@pytest.fixture
def tab(chromium):
    """A tab in which a dialog, a script's error or a server's error fails the test."""
    variables, faults = {"CAES_ALLOW_PRIVATE_HOSTS": "1"}, []
    with browsing(chromium, variables, permissions=["clipboard-read", "clipboard-write"]) as context:
        tab = context.new_page()
        tab.on("dialog", lambda dialog: (faults.append(dialog.message), dialog.dismiss()))
        tab.on("pageerror", lambda error: faults.append(error.message))
        tab.on("response", lambda response: response.status < 500 or faults.append(response.url))
        yield tab
    assert faults == []


@pytest.fixture
def phone(tab):
    tab.set_viewport_size({"width": 375, "height": 700})
    return tab
