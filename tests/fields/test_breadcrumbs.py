"""The trail that leads to a page."""

import json

import pytest

from caes_spiders import extract
from tests.support import pages

SITE = "https://shop.example"
TRAIL = [
    {"name": "Home", "url": f"{SITE}/"},
    {"name": "Pots & pans", "url": f"{SITE}/pots"},
    {"name": "Iron Pan", "url": None},
]
HOME, POTS = '<a href="/">Home</a>', '<a href="/pots">Pots &amp; pans</a>'


def trail_of(html):
    page = pages.framed("Iron Pan", f"{html}<h1>Iron Pan</h1><p>A heavy pan that keeps its heat.</p>")
    return extract(page, f"{SITE}/pots/pan").breadcrumbs


@pytest.mark.parametrize(
    "html",
    [
        f'<nav aria-label="Breadcrumb"><ol><li>{HOME}</li><li>{POTS}</li><li>Iron Pan</li></ol></nav>',
        f"<p>You are here: {HOME} » {POTS} » Iron Pan</p>",
        f"<div>{HOME}<span>/</span>{POTS}<span>/</span><b>Iron Pan</b></div>",
        f"<ul><li>{HOME}</li><li>{POTS}</li><li>Iron Pan</li></ul>",
        f'<div id="crumbs"><a href="/c">Zurück</a> <a href="/" title="Home"><svg></svg></a>{POTS} Iron Pan</div>',
        f'<ul class="breadcrumb"><li>{HOME}</li><li>{POTS}<ul><li><a href="/a">Knives</a></li>'
        '<li><a href="/b">Jugs</a></li></ul></li><li>Iron Pan</li></ul>',
    ],
)
def test_a_shown_trail_is_read_without_its_labels_separators_and_menus(html):
    assert trail_of(html) == TRAIL


def test_a_declared_trail_is_read_in_the_order_of_its_positions():
    entries = [
        {"@type": "ListItem", "position": 3, "name": "Iron Pan"},
        {"@type": "ListItem", "position": "1", "name": "Home", "item": f"{SITE}/"},
        {"@type": "ListItem", "position": 2, "item": {"@id": "/pots", "name": "Pots &amp; pans"}},
    ]
    declared = json.dumps({"@type": "BreadcrumbList", "itemListElement": entries})
    assert trail_of(f'<script type="application/ld+json">{declared}</script>') == TRAIL


@pytest.mark.parametrize(
    "html",
    [
        "",
        f'<ul class="menu"><li>{HOME}</li><li>{POTS}</li><li><a href="/about">About</a></li></ul>',
        f'<p>{HOME} | {POTS} | <a href="/about">About</a></p>',
        '<p><a href="?page=1">1</a> / <a href="?page=2">2</a> / <a href="?page=3">3</a></p>',
        '<p>Tags: <a href="/t/iron">iron</a> / <a href="/t/pans">pans</a></p>',
    ],
)
def test_menus_pagers_and_tags_are_no_trail(html):
    assert trail_of(html) == []
