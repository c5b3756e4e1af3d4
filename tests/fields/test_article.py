import json

import pytest

from caes_spiders import extract
from tests.support import pages

URL = "https://news.example/2026/03/the-bridge-must-wait"
TITLE = "The bridge must wait"
FIRST, SECOND, THIRD = (f"<p>{text}</p>" for text in pages.PARAGRAPHS)


def story(opening="", middle="", ending="", head="", heading=TITLE):
    main = f"<article><h1>{heading}</h1>{opening}{FIRST}{SECOND}{middle}{THIRD}</article>{ending}"
    return extract(pages.framed(TITLE, main, head), URL)


def declared(**properties):
    return f'<script type="application/ld+json">{json.dumps({"@type": "NewsArticle", **properties})}</script>'


def test_the_body_has_no_headline_byline_caption_or_teaser():
    card = '<div class="card"><h3><a href="/{0}">Ferry fares rise again in the {0} week</a></h3><p>Passengers will pay more from the {0} week, the company that runs the ferry has said.</p></div>'
    result = story(
        '<p class="byline">By Ann Lee and Bo Chan, 4 March 2026. Updated 6 March 2026</p>',
        '<figure><img src="/b.jpg"><figcaption>The bridge, seen from the mill on a morning in March.</figcaption></figure>'
        '<p><b>Read more:</b> <a href="/ferry">The ferry that never came, and the town that waited for it</a></p>',
        f"<section><h2>More from the valley</h2>{''.join(map(card.format, ('first', 'second', 'third')))}</section>",
    )
    assert result.article == {
        "body": "\n".join(pages.PARAGRAPHS),
        "authors": ["Ann Lee", "Bo Chan"],
        "modified": "2026-03-06",
    }
    assert (result.author, result.published) == ("Ann Lee, Bo Chan", "2026-03-04")
    assert "ferry" not in result.text.lower()


@pytest.mark.parametrize("lead", ["Lesen Sie auch:", "À lire aussi", "Czytaj także:", "関連記事："])
def test_a_teaser_is_no_text_in_any_language(lead):
    assert (
        "ferry"
        not in story(
            middle=f'<p>{lead} <a href="/f">The ferry that never came, and the town that waited</a></p>'
        ).text
    )


def test_only_an_article_has_one():
    assert extract(pages.product(), "https://shop.example/p/kettle").article is None


@pytest.mark.parametrize(
    ("opening", "head", "authors"),
    [
        ("", declared(author=[{"@type": "Person", "name": "Ann Lee"}, {"givenName": "Bo", "familyName": "Chan"}]), ["Ann Lee", "Bo Chan"]),
        ("", '<meta name="citation_author" content="Lee, Ann"><meta name="citation_author" content="Chan, Bo">', ["Ann Lee", "Bo Chan"]),
        ("<div>Von Ann Lee und Bo Chan | 4. März 2026</div>", "", ["Ann Lee", "Bo Chan"]),
        ("<div>By Ann Lee, PhD, Science Editor</div>", "", ["Ann Lee, PhD"]),
        ('<div>4 March 2026 <a rel="author" href="/ann">Ann Lee</a></div>', declared(author="News"), ["Ann Lee"]),
        ("<div>Photo by Bo Chan</div>", "", []),
        ("<p>By Monday, the river had risen again.</p>", "", []),
        ("", declared(author="Di Wang"), ["Di Wang"]),
        ("<div><span>Ann Lee</span> · <span>4 March 2026</span></div>", declared(headline=TITLE), ["Ann Lee"]),
        ('<div><img src="/a.jpg" alt="Ann Lee"><p>Ann Lee</p><p>4 March 2026</p></div>', declared(headline=TITLE), ["Ann Lee"]),
        ('<div class="author-date"><span>Jul</span> <span>4 min read</span></div>', "", []),
        ("<div>by annlee</div>", "", ["annlee"]),
        ("<div>By Ann Lee and Bo Chan</div>", '<meta name="author" content="Ann Lee">', ["Ann Lee", "Bo Chan"]),
        ("<div>By செல்வி முருகன்</div>", "", ["செல்வி முருகன்"]),
    ],
)  # fmt: skip
def test_authors_are_read_one_by_one(opening, head, authors):
    assert story(opening, head=head).article["authors"] == authors


def test_a_signature_under_the_story_names_its_author():
    assert story(ending="<div><p>Written by Ann Lee</p></div>").author == "Ann Lee"


def test_microdata_counts_as_json_ld_does():
    properties = {
        "headline": TITLE,
        "author": "Ann Lee",
        "datePublished": "2026-03-04",
        "dateModified": "2026-03-06",
    }
    tags = "".join(f'<meta itemprop="{name}" content="{value}">' for name, value in properties.items())
    inline = story(f'<div itemscope itemtype="https://schema.org/NewsArticle">{tags}</div>')
    for result in (inline, story(head=declared(**properties))):
        assert (result.author, result.published, result.article["modified"]) == (
            "Ann Lee",
            "2026-03-04",
            "2026-03-06",
        )


@pytest.mark.parametrize("heading", [f"<span>Transport</span> {TITLE}", f'{TITLE}<a href="#top">¶</a>'])
def test_the_title_has_no_kicker_or_permalink(heading):
    head = f'<meta property="og:type" content="article"><meta property="og:title" content="{TITLE} | News">'
    assert story(heading=heading, head=head).title == TITLE


def test_a_newspaper_s_own_title_beats_the_one_for_search_engines():
    own = "Councillors leave a town waiting"
    head = f'<meta property="og:title" content="{own}">'
    assert story(head=head + declared(headline=TITLE)).title == own
    assert story(head=head).title == TITLE


@pytest.mark.parametrize(
    "naming", ['id="CybotCookiebotDialog"', 'class="cookie-declaration"', 'role="dialog"']
)
def test_a_cookie_declaration_is_never_the_text(naming):
    sentence = "<p>Cookie {} is kept for a year, so that we and our partners can tell how you use the site, and which of our pages you like best.</p>"
    declaration = f"<div {naming}><h2>Your data</h2>{''.join(map(sentence.format, range(30)))}</div>"
    text = extract(pages.product().replace("<main>", f"{declaration}<main>"), "https://shop.example/p/1").text
    assert "warranty of two years" in text and "Cookie" not in text


def test_a_recipe_for_cookies_is_no_declaration():
    recipe = (
        "<p>Bake the cookies until their edges turn brown, and leave the cookies on the tray to cool.</p>"
    )
    assert (
        "Bake the cookies" in story(middle=f'<div class="cookies">{recipe}<button>Print</button></div>').text
    )


def test_a_list_or_table_of_links_between_paragraphs_is_whole():
    tools = '<h2>Tools</h2><ul><li><a href="https://a.example/">A net</a></li><li><a href="/b">A pail</a></li></ul>'
    sites = '<table><tr><th>Site</th><th>Map</th></tr><tr><td><a href="/a">Weir</a></td><td><a href="/m">north</a></td></tr></table>'
    assert "\nTools\nA net\nA pail\n" in story(middle=tools).article["body"]
    assert "\nSite\tMap\nWeir\tnorth\n" in story(middle=sites).article["body"]


def test_the_summary_under_the_headline_opens_the_body():
    lead = "Councillors put off their decision until the survey of the river is done"
    result = story(
        f'<header><div class="teaser">{lead}</div></header>',
        head=f'<meta name="description" content="{lead}">',
    )
    assert result.article["body"] == "\n".join((lead, *pages.PARAGRAPHS))
