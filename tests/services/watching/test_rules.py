import pytest
from typer.main import get_command

from caes_spiders.cli import app
from caes_spiders.schema.blank import blank
from caes_spiders.schema.change import Change
from caes_spiders.schema.watch import Rules
from caes_spiders.services.watching.messages import changes_message
from caes_spiders.services.watching.periods import duration, seconds_in
from caes_spiders.services.watching.rules import is_worth_alert
from tests.support.commands import caes, caes_json

DEMO = ("phone", "--engine", "demo")


def change(kind, old, new, **others):
    price = new if kind in ("price", "new") else "30.00"
    stated = {
        "change": kind,
        "old": old,
        "new": new,
        "price": price,
        "currency": "EUR",
        "old_currency": "EUR",
    }
    return blank(Change) | stated | {"name": "Kettle", "url": "https://shop.example/k"} | others


CHANGES = {
    "small fall": change("price", "40.00", "38.00"),
    "fall": change("price", "40.00", "36.00"),
    "fall below": change("price", "35.00", "34.90"),
    "rise below": change("price", "20.00", "25.00"),
    "other currency": change("price", "400", "40", old_currency="SEK"),
    "new below": change("new", None, "9.00"),
    "back": change("stock", "OutOfStock", "InStock"),
    "sold out": change("stock", "InStock", "OutOfStock"),
    "gone": change("vanished", "30.00", None),
}


@pytest.mark.parametrize(
    ("rules", "worthy"),
    [
        ({}, list(CHANGES)),
        ({"below": "35"}, ["fall below", "new below", "back"]),
        ({"drop": 10.0}, ["fall"]),
        ({"back_in_stock": True}, ["back"]),
        ({"sold_out": True}, ["sold out", "gone"]),
        ({"drop": 5.0, "back_in_stock": True}, ["small fall", "fall", "back"]),
    ],
)
def test_only_what_meets_a_rule_is_worth_an_alert(rules, worthy):
    assert [name for name, one in CHANGES.items() if is_worth_alert(one, blank(Rules) | rules)] == worthy


def test_a_long_message_begins_with_the_deepest_fall_and_calls_nobody():
    changes = [CHANGES["gone"]] * 150 + [
        CHANGES["small fall"],
        CHANGES["fall"] | {"name": "@everyone\nKettle"},
    ]
    title, body, _ = changes_message("kitchen", changes)
    assert title == "kitchen: 152 changes"
    assert body.startswith("@\u200beveryone Kettle: 40.00 → 36.00 EUR\n")
    assert "And 52 more" in body


@pytest.mark.parametrize(
    ("name", "shown"),
    [
        ("<!channel> <@U1> Kettle", "‹!channel› ‹@\u200bU1› Kettle"),
        ("[Kettle](https://a.example)", "(Kettle)(https:\u200b//a.example)"),
        ("Kettle \u202e09.1\u2066\x1b", "Kettle 09.1"),
        ("Box 10*20*30 &lt;b", "Box 10∗20∗30 &\u200blt;b"),
        ("Black & Decker می\u200cخواهم", "Black & Decker می\u200cخواهم"),
    ],
)
def test_a_product_s_name_and_url_stay_text_in_a_message(name, shown):
    fall = CHANGES["fall"] | {"name": name, "url": "https://shop.example/<!here>/@all?a=[1](x)&b=%20"}
    assert changes_message("kitchen", [fall]).body.splitlines() == [
        f"{shown}: 40.00 → 36.00 EUR",
        "https://shop.example/%3C!here%3E/%40all?a=%5B1%5D(x)&b=%20",
    ]


@pytest.mark.parametrize(
    ("text", "written"), [("6h", "6h"), ("1h 30m", "90m"), ("2 Days", "2d"), ("1.5d", "36h")]
)
def test_a_period_is_read_as_people_write_it(text, written):
    assert duration(seconds_in(text)) == written


def test_a_watch_takes_every_option_of_crawl():
    def options(command):
        return {flag for parameter in command.params for flag in parameter.opts}

    commands = get_command(app).commands
    assert options(commands["crawl"]) <= options(commands["watch"].commands["add"])


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        (["taken", *DEMO], "already"),
        (["a/b", *DEMO], "name"),
        (["a"], "keywords"),
        (["a", *DEMO, "--follow", "far"], "follow"),
        (["a", *DEMO, "--every", "6"], "every"),
        (["a", *DEMO, "--every", "0s"], "every"),
        (["a", *DEMO, "--below", "1,299"], "below"),
        (["a", *DEMO, "--drop", "120"], "drop"),
        (["a", *DEMO, "--notify", "nothing://s3cret"], "Apprise"),
        (["a", *DEMO, "-s", "JOBDIR=job"], "JOBDIR"),
    ],
)
def test_a_bad_watch_is_refused_with_its_cause(words, cause):
    caes("watch", "add", "taken", *DEMO, "--below", "34,90", "--drop", "10%", "-s", "CAES_BRAVE_KEY=s3cret")
    done = caes("watch", "add", *words)
    assert (done.exit_code, cause in done.stderr, "s3cret" in done.stderr) == (1, True, False)
    (kept,) = caes_json("watch")
    assert (kept["below"], kept["drop"], kept["crawl"]["set"]) == ("34.90", 10, ["CAES_BRAVE_KEY=…"])
