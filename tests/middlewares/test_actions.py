"""`actions` and `proxy`, with real Chromium."""

import asyncio
import json
from base64 import b64encode
from urllib.parse import parse_qs

import pytest

from caes_spiders.crawling.downloads.browser.steps import Step, steps_of
from caes_spiders.crawling.downloads.gate import Gate
from caes_spiders.crawling.drops import Drop
from caes_spiders.schema.errors import CaesError
from caes_spiders.schema.options import CrawlOptions
from tests.support import pages
from tests.support.commands import caes_json, crawl

SECRET = "s3cr3t-pa55"
STEPS = """- goto: /login
- fill: "#password"
  value: ${SHOP_PASSWORD}
- select: "#store"
  value: Vienna
- click: text=Sign in
"""
LOGIN = """<form method="post"><input id="password" name="password" type="password">
<select id="store" name="store"><option>Graz<option value="01">Vienna</select><button>Sign in</button></form>"""


class MembersShop:
    """A login lasts for four pages. After that, a stranger gets another price, or is sent to the login."""

    def __init__(self, serve, host, password, stranger):
        self.password, self.stranger, self.logins, self.left = password, stranger, 0, 0
        self.site = serve({f"/p/{n}": self.product for n in range(6)}, host=host)
        self.urls = self.site.urls()
        self.site.routes |= {"/login": self.login, "/": "<h1>Welcome</h1>"}

    def login(self, handler):
        self.logins += bool(handler.hit.body)
        if parse_qs(handler.hit.body.decode()) != {"password": [self.password], "store": ["01"]}:
            return LOGIN
        self.left = 4
        return 302, {"Location": "/", "Set-Cookie": f"session={self.logins}; Path=/; HttpOnly"}, ""

    def product(self, handler):
        if not (self.left and handler.hit.headers.get("cookie") == f"session={self.logins}"):
            return self.stranger
        self.left -= 1
        return pages.product(f"Orla Kettle {handler.path[3:]}", "29.90")


@pytest.mark.usefixtures("chromium")
def test_steps_are_done_again_when_the_login_expires_and_no_secret_is_kept(serve, tmp_path):
    dear = pages.product(price="39.90").replace("<main>", '<main><a href="/login?next=/">Anmelden</a>')
    quiet = MembersShop(serve, "127.0.0.1", SECRET, (200, {"Set-Cookie": "session=guest; Path=/"}, dear))
    walled = MembersShop(serve, "127.0.0.2", SECRET, (302, {"Location": "/login?next=/"}, ""))
    locked = MembersShop(serve, "127.0.0.3", "another", dear)
    indented = "".join(f"  {line}" for line in STEPS.splitlines(True))
    (file := tmp_path / "steps.yaml").write_text("".join(f"127.0.0.{n}:\n{indented}" for n in (1, 2, 3)))
    given = {"JOBDIR": tmp_path / "job", "LOG_LEVEL": "DEBUG", "CONCURRENT_REQUESTS_PER_DOMAIN": 2}
    urls = ",".join(shop.urls for shop in (quiet, walled, locked))
    done = crawl(urls=urls, actions=file, env={"SHOP_PASSWORD": SECRET}, CAES_RENDER_TIMEOUT=120, **given)
    assert [item["product"]["price"] for item in done.items] == ["29.90"] * 12
    assert (quiet.logins, walled.logins, locked.logins) == (2, 2, 1)
    assert done.drops == dict.fromkeys(locked.urls.split(","), "actions_failed")
    assert ("still asks for the password" in done.log, SECRET in done.log) == (True, False)
    assert not [
        path for path in tmp_path.rglob("*") if path.is_file() and SECRET.encode() in path.read_bytes()
    ]


def read(actions, urls=("https://www.shop.example/",), *, is_trusted=True):
    return steps_of(CrawlOptions.of({"actions": actions, "urls": list(urls)}), is_trusted=is_trusted)


def test_a_file_as_editors_save_it_gives_the_same_steps(tmp_path, monkeypatch):
    monkeypatch.setenv("SHOP_PASSWORD", "0123")
    listed = [{"goto": "/login"}, {"Fill": "#password", "value": "${SHOP_PASSWORD}"}, {"wait": 1.5}]
    (file := tmp_path / "steps.json").write_text(json.dumps(listed, indent="\t"), "utf-16", newline="\r\n")
    steps = [Step("goto", "/login"), Step("fill", "#password", "0123"), Step("wait", "1.5")]
    assert read(file) == read(listed) == read({"https://WWW.Shop.example": listed}) == {"shop.example": steps}


@pytest.mark.parametrize(
    ("given", "cause"),
    [
        ({"actions": STEPS}, "SHOP_PASSWORD, which is not set"),
        ({"actions": STEPS, "is_trusted": False}, "cannot read the environment"),
        ({"actions": "steps.yaml", "is_trusted": False}, "only the operator"),
        ({"actions": "- click: a", "urls": ["http://a.example", "http://b.example"]}, "must name the site"),
        ({"actions": "- click: #accept"}, "Step 1 .* in quotes"),
        ({"actions": f"- fill: a\n  value: '{SECRET}"}, "not YAML or JSON at line 2"),
        ({"actions": "- wait: 999"}, "more than 60 seconds"),
    ],
)
def test_bad_steps_are_refused_with_their_cause(given, cause):
    with pytest.raises(CaesError, match=cause) as refusal:
        read(**given)
    assert SECRET not in str(refusal.value)


def test_a_crawl_s_proxy_gets_its_requests_and_its_login_is_not_stored(serve):
    shop, proxy = serve({}), serve({"/p/1": pages.product()}, host="127.0.0.2")
    done = crawl(urls=f"{shop.url}/p/1", proxy=proxy.url.replace("//", f"//me:{SECRET}@"), LOG_LEVEL="DEBUG")
    login = "Basic " + b64encode(f"me:{SECRET}".encode()).decode()
    assert [hit.headers["proxy-authorization"] for hit in proxy.hits] == [login] * 2
    assert (len(done.items), shop.hits, SECRET in done.log) == (1, [], False)
    assert caes_json("runs")[0]["arguments"]["proxy"] == proxy.url


def test_a_proxy_from_the_web_must_be_public():
    gate = Gate(own_proxy="http://127.0.0.1:3128", trusts_proxy=False)
    with pytest.raises(Drop, match=r"the proxy .* is not public"):
        asyncio.run(gate.route_to("http", "127.0.0.2", 80, "127.0.0.2"))
