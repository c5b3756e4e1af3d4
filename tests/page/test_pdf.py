import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from caes_spiders import extract, extract_site
from caes_spiders.page import pdf as reader
from caes_spiders.page.pdf.__main__ import pdf_html
from caes_spiders.schema.errors import CaesError
from tests.support import pdfs
from tests.support.pdfs import lines, pdf, table, text

LEFT = [f"the river rose over the weir on day {number} and" for number in range(6)]
RIGHT = [f"the miller moved all his sacks up floor {number} as" for number in range(6)]
ROWS = [
    ["Town", "Bridges", "Length"],
    ["Upper Senn", "3", "1,200"],
    ["Harrow", "12", "640"],
    ["Weir", "1", "85"],
]
EDGES = (60, 200, 300, 400)


def read(*pages, **options):
    """As `extract` does, but with no process of its own."""
    return extract(pdf_html(pdf(*pages, **options)), "https://town.example/report.pdf")


def test_a_pdf_gives_its_text_markdown_and_metadata():
    page = (
        text(60, 80, "The flood of March", 20, "bold")
        + text(60, 120, "What happened", 14, "bold")
        + lines(
            60, 145, ["The water stood a metre deep in the lower town, and the coun-", "cil <met> at once."]
        )
        + lines(60, 190, ["• Sandbags", "• Pumps"])
        + lines(60, 240, ["if wet:", "    pump()"], font="code")
    )
    info = "/Title (The flood of March) /Author (Ann Lee) /CreationDate (D:20260304101500Z)"
    result = extract(pdf(page, info=info), "https://town.example/flood")
    assert result.markdown == (
        "# The flood of March\n\n## What happened\n\n"
        "The water stood a metre deep in the lower town, and the council \\<met> at once.\n\n"
        "- Sandbags\n- Pumps\n\n```\nif wet:\n    pump()\n```"
    )
    assert (result.title, result.author, result.published) == ("The flood of March", "Ann Lee", "2026-03-04")
    assert (result.problem, result.product, result.records) == (None, None, [])


def test_columns_are_read_one_after_the_other_whatever_order_they_are_drawn_in():
    drawn = [text(x, 120 + 12 * n, one[n]) for n in range(6) for x, one in ((310, RIGHT), (60, LEFT))]
    result = read("".join(drawn) + text(60, 80, "A heading that runs across both of the columns", 20))
    assert result.text.split("\n") == [
        "A heading that runs across both of the columns",
        " ".join(LEFT + RIGHT),
    ]
    assert result.tables == []


def test_running_headers_and_page_numbers_do_not_break_a_paragraph():
    pages = [
        text(60, 40, "Report of the council") + lines(60, 100, part) + text(280, 800, f"Page {number} of 3")
        for number, part in enumerate((LEFT[:3], LEFT[3:], RIGHT), 1)
    ]
    assert read(*pages).text == f"Report of the council\n{' '.join(LEFT + RIGHT)}"


def test_a_total_at_the_foot_of_each_page_is_no_page_number():
    pages = [lines(60, 100, LEFT) + text(60, 800, f"Total {amount}") for amount in (120, 85, 310)]
    assert read(*pages).text.count("Total") == 3


@pytest.mark.parametrize("ruled", [True, False])
def test_a_table_is_found_with_or_without_lines(ruled):
    result = read(lines(60, 60, LEFT) + text(60, 160, "Table 1: Bridges") + table(170, EDGES, ROWS, ruled))
    assert result.tables == [{"caption": "Table 1: Bridges", "rows": ROWS}]
    assert "| Town | Bridges | Length |\n| --- | --- | --- |\n| Upper Senn | 3 | 1,200 |" in result.markdown


def test_a_cell_that_spans_columns_is_repeated():
    heading = pdfs.rule(60, 80, 400, 80) + "".join(pdfs.rule(x, 80, x, 100) for x in (60, 400))
    result = read(heading + text(200, 94, "Survey") + table(100, EDGES, ROWS, ruled=True))
    assert result.tables[0]["rows"] == [["Survey"] * 3, *ROWS]


def test_a_table_goes_on_over_the_page_with_its_header_once():
    pages = (table(700, EDGES, ROWS[:3], ruled=True), table(60, EDGES, [ROWS[0], ROWS[3]], ruled=True))
    assert [one["rows"] for one in read(*pages).tables] == [ROWS]


def test_a_page_on_its_side_is_turned():
    assert read(f"q 0 1 -1 0 800 0 cm {table(300, EDGES, ROWS)} Q").tables[0]["rows"] == ROWS


def test_a_numbered_list_is_no_table():
    assert read(table(100, (60, 90), [(f"{n}.", one) for n, one in enumerate(LEFT, 1)])).tables == []


def test_a_price_list_gives_records():
    drills = [
        ("No.", "Item", "List price", "Price"),
        ("4711", "Drill", "1,299.00", "999.00"),
        ("4712", "Saw", "", "49.90"),
    ]
    bits = [
        ("4801", "Wood bit", "", "2.50"),
        ("4802", "Stone bit", "", "on request"),
        ("4803", "File", "", "3.10"),
    ]
    edges = (60, 120, 300, 400, 500)
    result = read(
        text(60, 60, "All amounts are in EUR.")
        + table(80, edges, drills, ruled=True)
        + text(60, 170, "Bits", 14, "bold")
        + table(190, edges, bits, ruled=True)
    )
    assert result.page_type == "product_list"
    assert [
        (one["title"], one["price"], one["regular_price"], one["currency"]) for one in result.records
    ] == [
        ("Drill", "999.00", "1299.00", "EUR"),
        ("Saw", "49.90", None, "EUR"),
        ("Wood bit", "2.50", None, "EUR"),
        ("File", "3.10", None, "EUR"),
    ]


@pytest.mark.parametrize(("title", "count"), [("Lunch menu", 3), ("Annual accounts", 0)])
def test_amounts_with_no_header_are_prices_only_in_a_price_list(title, count):
    rows = [f"{name} {'.' * 40} £{amount}" for name, amount in (("Soup", 5), ("Bread", 3), ("Stews", 9))]
    assert len(read(text(60, 60, title, 18) + lines(60, 100, rows)).records) == count


def test_a_data_sheet_gives_attributes():
    general = [("Weight", "12 g"), ("Housing", "Steel"), ("Protection class", "IP67")]
    limits = [
        ("Parameter", "Min", "Typ", "Max", "Unit"),
        ("Current", "1", "1.5", "2", "mA"),
        ("Range", "-40", "", "125", "°C"),
    ]
    result = read(
        text(60, 60, "Sensor TS-200", 18)
        + table(80, (60, 250), general)
        + table(220, (60, 200, 260, 320, 380, 440), limits, ruled=True)
    )
    found = {(one["name"], one["value"]) for one in result.attributes}
    assert found >= {*general, ("Current", "1.5 mA"), ("Range", "-40 – 125 °C")}


@pytest.mark.parametrize(
    ("body", "problem"),
    [
        (pdf(pdfs.PICTURE), "scanned"),
        (pdf(lines(60, 60, LEFT), trailer=pdfs.LOCK), "locked"),
        (pdf(lines(60, 60, LEFT))[:60], "damaged"),
        (pdf(""), "empty"),
        (pdf(*[""] * (reader.MAX_PAGES + 1)), "too_large"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_file_that_cannot_be_read_says_why(body, problem):
    result = extract(pdf_html(body))
    assert (result.problem, result.text) == (problem, None)


def test_a_file_past_the_limit_of_size_or_time_is_too_large(monkeypatch):
    assert extract(pdfs.price_list() + bytes(11 << 20)).problem == "too_large"
    monkeypatch.setattr(reader, "MAX_SECONDS", 0.001)
    assert extract(pdfs.price_list()).problem == "too_large"


def test_a_pdf_is_taken_beside_pages_but_not_as_text():
    assert extract_site([(pdfs.price_list(), "https://a.example/p")])[0].records[0]["price"] == "24.90"
    with pytest.raises(CaesError, match="as bytes"):
        extract(pdfs.price_list().decode())


PLACES = st.tuples(st.integers(0, 12), st.integers(0, 12))


@settings(max_examples=60, derandomize=True, deadline=None)
@given(
    st.sets(PLACES, max_size=40), st.lists(st.tuples(PLACES, st.integers(1, 12), st.booleans()), max_size=12)
)
def test_no_word_is_lost_however_words_and_lines_lie(places, rules):
    words = {f"w{x}x{y}q": (45 + 42 * x, 114 + 20 * y) for x, y in places}
    drawn = [text(x, y, word, 8) for word, (x, y) in words.items()]
    for (x, y), length, is_level in rules:
        x, y = 42 + 42 * x, 100 + 20 * y
        drawn.append(pdfs.rule(x, y, x + 42 * length * is_level, y + 20 * length * (not is_level)))
    html = pdf_html(pdf("".join(drawn)))
    assert [word for word in words if html.count(word) != 1] == []


def test_a_column_set_flush_right_is_parted_from_the_one_that_follows_closely():
    drawn = [text(60, 100, "Product"), text(227.8, 100, "Pack"), text(255, 100, "Price EUR")]
    for y, name, pack, price in (
        (114, "Hammer", "1", "12,90"),
        (128, "Blades", "5", "7,45"),
        (142, "Bits", "9", "24,50"),
    ):
        drawn += [text(60, y, name), text(244.4, y, pack), text(255, y, price)]
    result = extract(pdf("".join(drawn)))
    assert result.tables[0]["rows"][0] == ["Product", "Pack", "Price EUR"]
    assert [record["price"] for record in result.records] == ["12.90", "7.45", "24.50"]
