"""Watches as a user runs them, against a shop, a webhook and a mail server on loopback."""

import json
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from email import message_from_bytes, policy
from types import SimpleNamespace

import pytest
from aiosmtpd.controller import Controller
from fastapi.testclient import TestClient

from caes_spiders.services.watching.delivery import deliver_alerts, post, send
from caes_spiders.services.watching.turn import claim_due, run_watches
from caes_spiders.store import tables
from caes_spiders.store.alerts import SEND_TIMEOUT, Envelope, Message, begin_delivery
from caes_spiders.store.database import Database
from caes_spiders.web.app import create_app
from tests.support import pages
from tests.support.commands import caes, caes_json
from tests.support.loopback import free_port, in_turn, wait_until

QUICK = ("-s", "DOWNLOAD_DELAY=0", "-s", "RETRY_ENABLED=0")


@pytest.fixture
def mail():
    received = []

    async def take(server, session, envelope):
        received.append(message_from_bytes(envelope.content, policy=policy.default))
        return "250 OK"

    server = Controller(
        SimpleNamespace(handle_DATA=take), "127.0.0.1", free_port(), server_hostname="localhost"
    )
    server.start()
    address = f"mailto://shop.example:{server.port}?smtp=127.0.0.1&from=caes@shop.example&to=me@shop.example"
    yield SimpleNamespace(address=address, received=received)
    server.stop()


def posted(hook):
    return [json.loads(hit.body) for hit in hook.hits]


def moves(changes):
    return [(change["change"], change["old"], change["new"]) for change in changes]


def test_a_run_sends_one_message_which_is_kept_until_it_is_delivered(serve, mail, tmp_path, monkeypatch):
    shop = serve({"/k": pages.product("Kettle <b>K2</b>"), "/t": pages.product("Toaster T4")})
    hook = serve({"/s3cret": in_turn((503, {}, ""), "ok")})
    (tmp_path / "urls.txt").write_text(f"{shop.url}/k\n{shop.url}/t\n")
    monkeypatch.chdir(tmp_path)
    notify = "--notify", f"{hook.url}/s3cret?key=s3cret", "--notify", mail.address
    assert (
        caes("watch", "add", "kitchen", "--urls", "urls.txt", "-o", "feed.csv", *QUICK, *notify).exit_code
        == 0
    )
    monkeypatch.chdir("/")
    assert (caes("watch", "run").output, hook.hits, (tmp_path / "feed.csv").exists()) == ("", [], True)

    shop.routes |= {
        "/k": pages.product("Kettle <b>K2</b>", "34.90"),
        "/t": pages.product("Toaster T4", in_stock=False),
    }
    done = caes("watch", "run", "--json")
    assert moves(json.loads(done.stdout)) == [("price", "39.90", "34.90"), ("stock", "InStock", "OutOfStock")]
    assert json.loads(done.stdout) == caes_json("changes", "kitchen")
    assert "could not be delivered to http://127.0.0.1/…" in done.stderr
    assert caes_json("watch")[0]["undelivered"] == 1

    assert caes("watch", "run", "kitchen").output == ""
    caes("watch", "pause", "kitchen")
    assert (caes("watch", "run").output, len(caes_json("runs"))) == ("", 3)
    refused, taken = posted(hook)
    assert (taken, taken["title"], hook.hits[1].fields) == (refused, "kitchen: 2 changes", {"key": "s3cret"})
    assert f"39.90 → 34.90 EUR\n{shop.url}/k" in taken["message"].replace("\r", "")
    assert taken["changes"] == caes_json("changes", "kitchen", "--all")
    assert "Toaster T4: sold out" in taken["message"]
    (letter,) = mail.received
    assert letter["Subject"] == "kitchen: 2 changes"
    assert "34.90" in letter.get_body().get_content()
    shown = [
        done.output,
        *(caes("watch", *words).output for words in ([], ["--json"], ["alerts"], ["alerts", "--json"])),
    ]
    assert "s3cret" not in "".join(shown)


def test_a_wild_price_is_fetched_again_and_a_failure_is_told_once(serve):
    usual, wild = pages.product(), pages.product(price="399.00")
    shop = serve({"/k": in_turn(usual, wild, usual, wild, wild, (503, {}, ""))})
    caes("watch", "add", "kettle", "--urls", shop.urls(), *QUICK)
    assert caes_json("watch", "run") == caes_json("watch", "run") == caes_json("watch", "alerts") == []
    (change,) = caes_json("watch", "run")
    assert (change["new"], change["suspect"], change["confirmed"]) == ("399.00", True, True)
    assert [caes("watch", "run").exit_code for _ in range(2)] == [1, 1]
    failing, jumped = caes_json("watch", "alerts")
    assert (failing["title"], caes_json("watch")[0]["status"]) == ("kettle is failing", "failing")
    assert "(suspect, but confirmed" in jumped["body"]


def test_two_servers_run_a_due_watch_once_and_a_restart_keeps_its_schedule(serve, monkeypatch):
    monkeypatch.setenv("CAES_ALLOW_PRIVATE_HOSTS", "1")
    shop, hook = serve({"/k": pages.product()}), serve({"/": "ok"})
    body = {
        "name": "kettle",
        "urls": [f"{shop.url}/k"],
        "every": "6h",
        "below": 35,
        "notify": [hook.url + "/"],
    }

    def has_run(web, number):
        watch = web.get("/api/watches/kettle").json()
        return (watch["last_run"], watch["status"]) == (number, "waiting")

    with (
        TestClient(create_app(), "http://localhost") as one,
        TestClient(create_app(), "http://localhost") as other,
    ):
        assert one.post("/api/watches", json=body).status_code == 201
        wait_until(lambda: has_run(other, 1))
    shop.routes["/k"] = pages.product(price="34.90")
    assert caes_json("watch", "run") == []
    with TestClient(create_app(), "http://localhost") as web:
        assert [web.post("/api/watches/kettle/run").status_code for _ in range(2)] == [202, 409]
        wait_until(lambda: hook.hits)
        assert moves(web.get("/api/crawls/2/changes").json()["results"]) == [("price", "39.90", "34.90")]
        assert "39.90 → 34.90" in web.get("/runs/2").text
        assert web.delete("/api/watches/kettle").status_code == 204
        assert web.get("/api/watches").json()["results"] == []
    assert (shop.paths, len(hook.hits)) == (["/k", "/k"], 1)


def test_of_many_that_claim_a_watch_one_gets_it(either_database):
    caes("watch", "add", "phones", "phone", "--engine", "demo")
    claims = []
    with closing(Database()) as database:
        threads = [
            threading.Thread(target=lambda: claims.append(claim_due(database, "phones", None)))
            for _ in range(4)
        ]
        [thread.start() for thread in threads]
        [thread.join() for thread in threads]
    assert sorted(claims) == [False, False, False, True]
    assert "running already" in caes("watch", "run", "phones").output
    assert (caes("watch", "remove", "phones").exit_code, caes_json("watch")) == (0, [])


def test_an_address_that_came_over_http_reaches_no_private_host(serve, mail):
    hook, web = serve({"/s3cret": "ok"}), TestClient(create_app(), "http://localhost")
    webhook = hook.url.replace("http", "json") + "/s3cret"
    for address in (webhook, webhook.replace("127.0.0.1", "localhost"), mail.address):
        answer = web.post("/api/watches", json={"name": "a", "q": "a", "engine": "demo", "notify": address})
        assert (answer.status_code, answer.json()["detail"][0]["loc"][-1]) == (422, "notify")
        assert "s3cret" not in answer.text
    # As if its name had come to lead there since it was checked.
    assert send(Envelope(Message("a", "b"), webhook, ""), is_trusted=False) == "waiting"
    assert hook.hits == []


def test_an_alert_that_may_have_arrived_is_sent_again_only_on_request(serve):
    is_up = threading.Event()
    hook = serve({"/": lambda _: is_up.wait(60) and "ok"})
    address = hook.url.replace("http", "json") + "/?rto=1"
    caes("watch", "add", "phones", "phone", "--engine", "demo", "--notify", address)
    web = TestClient(create_app(), "http://localhost")
    database = web.app.state.caes.database
    with database.write() as connection:
        for title in ("killed", "unanswered"):
            post(connection, "phones", None, Message(title, "39.90 → 34.90"))
        begin_delivery(connection, 1)
    assert "did not confirm" in deliver_alerts(database)[0]
    is_up.set()

    def states():
        return [alert["deliveries"][0]["state"] for alert in caes_json("watch", "alerts")]

    assert (deliver_alerts(database), states()) == ([], ["unconfirmed", "sending"])
    assert web.post("/api/alerts/1/resend").status_code == 404
    with database.write() as connection:
        connection.execute(tables.deliveries.update().values(tried_at=tables.now() - 2 * SEND_TIMEOUT))
    assert web.get("/watches").text.count("Send it again") == 2
    assert caes("watch", "resend", 1).exit_code == 0
    assert states() == ["unconfirmed", "sent"]
    assert [message["title"] for message in posted(hook)] == ["unanswered", "killed"]


def test_the_web_cancels_a_crawl_that_a_command_s_watch_started(serve):
    shop = serve({f"/{number}": pages.product() for number in range(300)})
    caes("watch", "add", "slow", "--urls", shop.urls())
    web = TestClient(create_app(), "http://localhost")
    with ThreadPoolExecutor() as pool:
        command = pool.submit(run_watches, web.app.state.caes.database, "slow")
        wait_until(lambda: shop.paths)
        assert "/runs/1/cancel" in web.get("/runs/1").text
        assert web.post("/api/crawls/1/cancel").status_code == 202
        assert command.result()["slow"].failure is None
    assert (web.get("/api/crawls/1").json()["status"], len(shop.paths) < 300) == ("cancelled", True)
    assert (caes_json("watch")[0]["status"], caes_json("watch", "alerts")) == ("waiting", [])
