"""`caes serve` as a process: behind the manual's TLS proxy, and killed and started again."""

import os
import re
import ssl
import sys
from pathlib import Path

import httpx
import pytest
import trustme
from fastapi.testclient import TestClient
from playwright.sync_api import expect, sync_playwright

from caes_spiders.crawling.downloads.browser.chromium import FLAGS
from caes_spiders.web.app import create_app
from tests.support import pages
from tests.support.commands import PROJECT
from tests.support.loopback import free_port, wait_until
from tests.support.servers import program, running

TOKEN = "a long secret"
AROUND_THE_SITE = """daemon off; master_process off; pid nginx.pid; error_log stderr; events {{}}
http {{
    access_log off; client_body_temp_path body; proxy_temp_path proxy;
    fastcgi_temp_path other; uwsgi_temp_path other; scgi_temp_path other;
    {}
}}"""


def serving(port, **variables):
    command = [sys.executable, "-m", "caes_spiders", "serve", "--port", str(port)]
    return running(command, port, env=os.environ | variables)


def nginx(folder, site, port):
    Path(folder, "nginx.conf").write_text(AROUND_THE_SITE.format(site))
    return running([program("nginx", "nginx-light"), "-p", folder, "-c", "nginx.conf", "-e", "stderr"], port)


@pytest.fixture
def proxy(tmp_path):
    """Return a client of nginx, which has the manual's configuration with only ports and files changed."""
    inner, outer, authority = free_port(), free_port(), trustme.CA()
    authority.issue_cert("127.0.0.1").private_key_and_cert_chain_pem.write_to_path(tmp_path / "caes.pem")
    (site,) = re.findall(
        r"```nginx\n(.*?)```", (PROJECT / "docs/operate.md").read_text(encoding="utf-8"), re.DOTALL
    )
    site = re.sub(r"/etc/ssl/\S+;", "caes.pem;", site.replace(":8000", f":{inner}"))
    authority.configure_trust(context := ssl.create_default_context())
    with (
        serving(inner, CAES_TOKEN=TOKEN),
        nginx(tmp_path, site.replace("listen 443", f"listen 127.0.0.1:{outer}"), outer),
        httpx.Client(
            base_url=f"https://127.0.0.1:{outer}", verify=context, timeout=90, trust_env=False
        ) as client,
    ):
        yield client


def test_forms_and_the_token_work_behind_the_manual_s_proxy(proxy):
    screen, route = proxy.get("/runs"), proxy.get("/api/crawls")
    assert (screen.status_code, route.status_code) == (401, 401)
    assert "the token as the password" in screen.text
    assert screen.headers["www-authenticate"].startswith("Basic")
    assert "Bearer" in route.json()["detail"]

    proxy.auth, own = ("me", TOKEN), str(proxy.base_url)
    senders = [
        {"Origin": own},
        {"Origin": own, "Sec-Fetch-Site": "same-origin"},
        {"Origin": "https://other.example"},
        {"Origin": "https://other.example", "X-Forwarded-Host": "other.example"},
        {"Origin": own, "Sec-Fetch-Site": "cross-site"},
    ]
    answers = [proxy.post("/upkeep/delete", data={"site": "a.example"}, headers=one) for one in senders]
    assert [answer.status_code for answer in answers] == [303, 303, 403, 403, 403]
    assert answers[0].headers["location"].startswith("/upkeep")
    assert proxy.post("/api/extract", json={"html": " " * (2 << 20)}).status_code == 200


def test_a_browser_gives_the_token_and_uses_forms_and_scripts_behind_the_proxy(proxy, chromium):
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=chromium, args=FLAGS)
        login = {"username": "me", "password": TOKEN}
        tab = browser.new_page(base_url=str(proxy.base_url), ignore_https_errors=True, http_credentials=login)
        tab.goto("/sources")
        tab.get_by_label("Site", exact=True).fill("a.example")
        tab.get_by_role("button", name="Add to list").click()
        expect(tab.get_by_role("status")).to_have_text("Saved.", timeout=90_000)
        tab.goto("/fields")
        tab.get_by_label("Entity").fill("Orla")
        tab.get_by_role("button", name="Add entity").click()
        expect(tab.locator("#entities")).to_contain_text("Orla", timeout=90_000)
        browser.close()


def test_a_browser_s_word_holds_where_a_proxy_hides_the_host(monkeypatch):
    monkeypatch.setenv("CAES_TOKEN", TOKEN)
    headers = {"Origin": "https://caes.example", "Sec-Fetch-Site": "same-origin"}
    client = TestClient(create_app(), "http://localhost", headers=headers)
    assert client.post("/upkeep/delete", data={"site": "a.example"}, auth=("me", TOKEN)).status_code == 200


@pytest.mark.parametrize(
    "headers",
    [
        {"X-Forwarded-Host": "caes.example"},
        {"X-Forwarded-For": "127.0.0.1"},
        {"Forwarded": "for=unknown"},
        {"X-Real-IP": "127.0.0.1"},
        {"Via": "1.1 proxy"},
        {"Referer": "https://caes.example/runs", "Sec-Fetch-Site": "same-origin"},
    ],
)
def test_without_a_token_a_request_through_a_proxy_is_refused(client, headers):
    answer = client.get("/api/export", headers=headers)
    assert (answer.status_code, "set CAES_TOKEN" in answer.text) == (403, True)


def test_without_a_token_a_proxy_that_adds_no_header_is_refused(tmp_path):
    inner, outer = free_port(), free_port()
    site = f"server {{ listen 127.0.0.1:{outer}; location / {{ proxy_pass http://127.0.0.1:{inner}; proxy_http_version 1.0; }} }}"
    with serving(inner), nginx(tmp_path, site, outer):
        answers = [
            httpx.get(f"http://127.0.0.1:{port}/api/export", trust_env=False) for port in (inner, outer)
        ]
    assert [answer.status_code for answer in answers] == [200, 403]


def test_a_crawl_that_outlives_its_server_can_be_cancelled(serve, data_folder):
    shop, port = serve({f"/{n}": pages.product() for n in range(2000)}), free_port()
    crawl = {"urls": shop.urls().split(","), "cookies": "127.0.0.1\tFALSE\t/\tFALSE\t0\tstore\ts3cret"}
    with httpx.Client(base_url=f"http://127.0.0.1:{port}", timeout=90, trust_env=False) as web:
        with serving(port, CAES_ALLOW_PRIVATE_HOSTS="1") as server:
            assert web.post("/api/crawls", json=crawl).status_code == 202
            wait_until(lambda: shop.paths)
            server.kill()
        with serving(port):
            assert web.get("/api/crawls/1").json()["status"] == "running"
            assert web.post("/api/crawls/1/cancel").status_code == 202
            wait_until(lambda: web.get("/api/crawls/1").json()["ended_at"])
            assert web.get("/api/crawls/1").json()["status"] == "cancelled"
    assert shop.hits[-1].headers["cookie"] == "store=s3cret"
    assert [
        path for path in data_folder.rglob("*") if path.is_file() and b"s3cret" in path.read_bytes()
    ] == []
    assert [path.stat().st_mode & 0o077 for path in (data_folder / "logs", data_folder / "logs/1.log")] == [
        0,
        0,
    ]
