"""Alerts arrive whole and once, at webhooks and a mail server on loopback."""

import json
from types import SimpleNamespace

import pytest
from aiosmtpd.controller import Controller
from aiosmtpd.smtp import AuthResult

from caes_spiders.schema.blank import blank
from caes_spiders.schema.change import Change
from caes_spiders.services.watching.delivery import deliver_alerts, envelopes_for, post
from caes_spiders.services.watching.messages import changes_message, entry_of
from caes_spiders.services.watching.notify_urls import service_at
from caes_spiders.services.watching.sender import send
from caes_spiders.store.alerts import Envelope, Message
from tests.support.commands import caes, caes_json
from tests.support.loopback import free_port

FALL = blank(Change) | {
    "change": "price",
    "old": "40.00",
    "new": "30.00",
    "price": "30.00",
    "currency": "EUR",
    "old_currency": "EUR",
}
FALLS = [FALL | {"name": f"Orla & Co Kettle K{n}", "url": f"https://shop.example/p/{n}"} for n in range(120)]


@pytest.mark.parametrize(
    "address",
    ["tgram://123456789:abcdefg_hijklmnop/11", "pover://user@token", "discord://1234567890/abcdefghij"],
)
def test_a_long_alert_is_whole_entries_that_the_service_does_not_cut(address, monkeypatch):
    from apprise import Apprise, NotifyFormat, OverflowMode

    service, arrived = service_at(address), []
    service.overflow_mode = OverflowMode.SPLIT
    monkeypatch.setattr(service, "send", lambda body, **_: arrived.append(body) or True)
    parts = [one.message for one in envelopes_for(changes_message("kitchen", FALLS), {address: ""})]
    for part in parts:
        assert Apprise(service).notify(part.body, part.title, body_format=NotifyFormat.TEXT)
    *entries, rest = (entry for part in parts for entry in part.body.split("\n\n"))
    assert len(arrived) == len(parts) > 1
    assert (entries, rest.split()[:2]) == (
        [*map(entry_of, FALLS[: len(entries)])],
        ["And", str(120 - len(entries))],
    )


def test_a_webhook_gets_the_changes_at_its_url_as_given_and_after_a_redirect(serve):
    given = "/in/a%7Eb;x=1?flag&k=a+b%2F&k=2"
    hook = serve(
        {
            given: (301, {"Location": "/moved"}, ""),
            "/moved": "ok",
            "/away": (302, {"Location": "//127.0.0.2:1/"}, ""),
        }
    )
    message = changes_message("kitchen", FALLS)
    assert (
        send(Envelope(message, hook.url.replace("//", "//me:p%40ss@") + given, ""), allow_private=True)
        == "sent"
    )
    assert (json.loads(hook.hits[1].body)["changes"], hook.hits[1].headers["authorization"]) == (
        FALLS,
        "Basic bWU6cEBzcw==",
    )
    as_json = hook.url.replace("http", "json")
    addresses = (f"{hook.url}/away", f"{as_json}/away", f"{as_json}/moved")
    assert [send(Envelope(message, one, ""), allow_private=True) for one in addresses] == [
        "waiting",
        "waiting",
        "sent",
    ]
    assert json.loads(hook.hits[-1].body)["changes"] == FALLS


def test_a_bad_recipient_neither_repeats_nor_holds_up_the_other_s_mail(sqlite):
    letters, logins = [], set()

    async def check(server, session, envelope, address, options):
        envelope.rcpt_tos.append(address)
        return "550 No such user" if address.startswith("nobody") else "250 OK"

    async def take(server, session, envelope):
        letters.append((envelope.mail_from, *envelope.rcpt_tos))
        return "250 OK"

    def log_in(*arguments):
        logins.add(tuple(arguments[-1]))
        return AuthResult(success=True)

    handler = SimpleNamespace(handle_RCPT=check, handle_DATA=take)
    server = Controller(
        handler,
        "127.0.0.1",
        free_port(),
        server_hostname="localhost",
        authenticator=log_in,
        auth_require_tls=False,
    )
    server.start()
    try:
        address = (
            f"mailto://me@shop.example:p@ss@127.0.0.1:{server.port}?to=nobody@shop.example,you@shop.example"
        )
        caes("watch", "add", "phones", "phone", "--engine", "demo", "--notify", address)
        for title in ("first", "second"):
            with sqlite.write() as connection:
                post(connection, "phones", None, Message(title, "A change."))
            assert len(deliver_alerts(sqlite)) == 1
    finally:
        server.stop()
    assert (letters, logins) == (
        [("me@shop.example", "you@shop.example")] * 2,
        {(b"me@shop.example", b"p@ss")},
    )
    assert [one["state"] for one in caes_json("watch", "alerts")[0]["deliveries"]] == ["waiting", "sent"]


def test_a_test_message_says_how_each_address_took_it(serve):
    hook = serve({"/good": "ok"})
    caes("watch", "add", "phones", "phone", "--engine", "demo")
    assert "no URL to send to" in caes("watch", "test", "phones").output
    caes("watch", "edit", "phones", "--notify", f"{hook.url}/good", "--notify", f"{hook.url}/bad")
    done = caes("watch", "test", "phones")
    assert (done.exit_code, [line.split(": ")[1] for line in done.output.splitlines()]) == (
        1,
        ["sent.", "not taken."],
    )
    assert (json.loads(hook.hits[0].body)["title"], caes_json("watch", "alerts")) == ("phones: a test", [])
