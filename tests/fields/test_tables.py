from caes_spiders import extract
from tests.support import pages

FIRST, SECOND, _ = (f"<p>{text}</p>" for text in pages.PARAGRAPHS)


def tables_in(middle):
    return extract(
        pages.framed("Bridges", f"<article><h1>Bridges</h1>{FIRST}{middle}{SECOND}</article>")
    ).tables


def test_a_table_has_its_caption_and_a_spanning_cell_is_repeated():
    table = (
        "<table><caption>Spans</caption><tr><th rowspan=2>Town<th colspan=2>Metres<tr><th>Old<th>New"
        "<tr><td>Senn<td>10<sup>2</sup><td><p>120<p>planned<tr><td>Weir<td>85</table>"
    )
    rows = [
        ["Town", "Metres", "Metres"],
        ["Town", "Old", "New"],
        ["Senn", "10²", "120 planned"],
        ["Weir", "85", ""],
    ]
    assert tables_in(table) == [{"caption": "Spans", "rows": rows}]


def test_a_table_that_lays_out_the_page_is_none():
    assert tables_in(f"<table role=presentation><tr><td>{FIRST}<td>a<tr><td>b<td>c</table>") == []
    assert tables_in("<table><tr><td>One column<tr><td>is a list</table>") == []
