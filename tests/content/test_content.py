import numpy as np

from caes_spiders import Profile, extract
from caes_spiders.content.main_text import find_content
from caes_spiders.content.main_text.selection import with_inseparable
from caes_spiders.content.writing.notation import Notation
from caes_spiders.page import Page
from tests.support import pages

URL = "https://news.example/story"
LONG = " ".join(pages.PARAGRAPHS) * 2


def test_markdown_keeps_structure_and_page_text_stays_text():
    main = f"""<article><h1>Guide</h1><p>{pages.PARAGRAPHS[0]} See <a href="/a b">the <b>notes</b></a> on &lt;b&gt; and *stars*.</p>
    <h2>Steps</h2><ol><li>Fill the kettle with cold water.</li><li>Switch it on, and wait.</li></ol><p>{pages.PARAGRAPHS[1]}</p>
    <table><tr><th>Size</th><th>Time</th></tr><tr><td>1 l</td><td>3|4 min</td></tr></table>
    <pre>if hot:\n    pour()</pre><p>{pages.PARAGRAPHS[2]}</p></article>"""
    markdown = extract(pages.framed("Guide", main), URL).markdown
    assert "## Steps\n\n1. Fill the kettle with cold water.\n2. Switch it on, and wait." in markdown
    assert "(https://news.example/a%20b) on \\<b> and \\*stars\\*." in markdown
    assert "| Size | Time |\n| --- | --- |\n| 1 l | 3\\|4 min |" in markdown
    assert "```\nif hot:\n    pour()\n```" in markdown


def test_the_link_rule_alone_drops_outward_blocks_unless_they_are_long_and_keeps_repeats_once():
    link = '<a href="https://ads.example/">offer</a>'
    html = f"<p>Buy this {link}</p><p>{LONG} {link}</p><p>{pages.PARAGRAPHS[0]}</p><p>Own <a href='/a'>link</a></p><p>{pages.PARAGRAPHS[0]}</p>"
    result = extract(html, URL, profile=Profile(noise="links"))
    assert result.text.splitlines() == [f"{LONG} offer", pages.PARAGRAPHS[0], "Own link"]
    kept = len(result.text.replace("\n", ""))
    assert result.quality == round(100 * kept / (kept + len("Buy this offer") + len(pages.PARAGRAPHS[0])), 1)
    black = Profile(noise="links", black_list=frozenset({"ads.example"}))
    assert LONG not in extract(html, URL, profile=black).text


def test_a_row_a_listing_and_a_term_with_its_definition_are_kept_whole():
    page = Page(
        "<table><tr><td>Weight<td>187 g<tr><td>Colour<td>Red</table>"
        "<dl><dt>-a<dt>--all<dd><p>Everything.<p>More.<dt>-b<dd>Nothing.</dl><pre><div>if a:</div><div>b()</div></pre>"
    )
    texts = [block.text for block in page.blocks]
    chosen = [texts.index(text) for text in ("187 g", "More.", "b()")]
    kept = with_inseparable(Notation(page), chosen, np.zeros(len(texts), dtype=bool))
    assert [texts[index] for index in kept] == [
        "Weight",
        "187 g",
        "-a",
        "--all",
        "Everything.",
        "More.",
        "if a:",
        "b()",
    ]


def test_a_headline_that_the_page_has_twice_is_written_once():
    html = f"<h1>Kettle</h1><p>{pages.PARAGRAPHS[0]}</p><h1>Kettle</h1><p>{pages.PARAGRAPHS[1]}</p><h2>Kettle</h2>"
    assert extract(html, URL, profile=Profile(noise="links")).markdown.count("Kettle") == 1


def test_prose_that_a_site_repeats_is_no_gap_to_complete():
    page = Page(
        pages.article("Bridge", "Our writers choose each story themselves, and nobody pays them for it."), URL
    )
    repeated = next(index for index, block in enumerate(page.blocks) if block.text.startswith("Our writers"))
    alone = find_content(page, Profile()).kept
    assert repeated in alone
    assert find_content(page, Profile(), frozenset({repeated})).kept == [n for n in alone if n != repeated]


def test_the_byline_and_the_language_are_read():
    head = (
        '<meta name="author" content="Redakcia"><meta property="article:published_time" content="2026-03-04">'
    )
    text = "Výbor sa zišiel v utorok, aby sa poradil o tom, či je most ešte bezpečný a ako ho treba opraviť, ale nedohodol sa na ničom, pretože to nie je také ľahké."
    result = extract(
        f"<title>Most musí počkať | Denník</title>{head}<h1>Most musí počkať</h1><p>{text}</p>", URL
    )
    assert (result.title, result.author, result.published, result.language) == (
        "Most musí počkať",
        "Redakcia",
        "2026-03-04",
        "sk",
    )


def test_every_card_of_a_list_is_in_its_text():
    result = extract(pages.product_list(range(1, 13)), "https://shop.example/kettles")
    assert len(result.records) == 12
    assert [record["title"] for record in result.records if record["title"] not in result.text] == []
