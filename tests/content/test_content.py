import numpy as np

from caes_spiders import Profile, extract
from caes_spiders.content.main_text import find_content
from caes_spiders.content.main_text.selection import without_gaps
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


def test_a_half_kept_row_is_completed_but_not_with_links_or_sure_noise():
    rows = [
        ("Batéria", "5000 mAh"),
        ("Hmotnosť", "187 g"),
        ("Záruka", "<a href='/z'>Viac</a>"),
        ("Farba", "Reklama"),
    ]
    page = Page("".join(f"<div><div>{name}</div><div>{value}</div></div>" for name, value in rows), URL)
    scores = np.array([0.9, 0.3, 0.3, 0.9, 0.9, 0.3, 0.9, 0.01])
    kept = without_gaps(page, scores, [0, 3, 4, 6])
    assert [page.blocks[index].text for index in kept] == [
        "Batéria",
        "5000 mAh",
        "Hmotnosť",
        "187 g",
        "Záruka",
        "Farba",
    ]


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
