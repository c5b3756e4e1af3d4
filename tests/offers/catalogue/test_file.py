"""A price list as shops keep it gives what a clean one gives, or a message that names the cause."""

from decimal import Decimal

import openpyxl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from caes_spiders.offers.catalogue.file import Choices, read_price_list
from caes_spiders.offers.catalogue.list_prices import amount_in
from caes_spiders.schema.errors import CaesError

WANTED = [("007", "Orla Kettle, black", "1299.50", "EUR"), ("008", "Café Mug", "9.00", "EUR")]


@pytest.fixture
def read(tmp_path):
    def reading(text, name="list.csv", columns=(), **choices):
        (tmp_path / name).write_text(text, encoding="utf-8", newline="")
        return read_price_list(tmp_path / name, Choices.of(columns, **choices))

    return reading


def basics(price_list):
    return [(item.sku, item.name, item.price, item.currency) for item in price_list.items]


@pytest.mark.parametrize(
    "text",
    [
        'sku,name,price,currency\n007,"Orla Kettle, black",1299.50,EUR\n008,Café Mug,9,eur',
        "\ufeffPreisliste Mai\r\n\r\nArt.-Nr.;Bezeichnung;EK;VK netto;VK brutto (EUR)\r\n007;Orla Kettle, black;800;1091;1.299,50\r\n;;;;\r\n008;Café Mug;4;7,56;9,-\r\n;Summe;804;;1308,50",
        'Art. no.\tProduct\tRRP\tOur price\n\'007\tOrla Kettle, black\t€1,400\t€1,299.50\n="008"\tCafé Mug\t€12\t€9',
        "sep=;\nRéf.;Désignation;Prix d'achat;Prix HT;Prix TTC\n007;Orla Kettle, black;1;2;1 299,50 €\n008;Café Mug;1;2;9,00 €",
        "id|title|description|price|sale_price|sale_price_effective_date\n007|Orla Kettle, black|x|1400 EUR|1299.50 EUR|\n008|Café Mug|y|9 EUR|5 EUR|2020-01-01T00:00+0100/2020-02-01T00:00+0100",
    ],
)
def test_headings_separators_and_numbers_are_read_as_shops_write_them(read, text):
    assert basics(read(text)) == WANTED


def test_a_workbook_keeps_the_zeros_that_it_shows_and_its_numbers_are_not_guessed_at(tmp_path):
    book = openpyxl.Workbook()
    book.active.append(["Notes"])
    sheet = book.create_sheet("Prices")
    for row in (["Price list"], [], ["SKU", "Name", "Price", "EAN"], [7, "Fuse", 1.299, 4006381333931]):
        sheet.append(row)
    sheet["A4"].number_format = "000"
    book.save(path := tmp_path / "a.xlsx")
    (item,) = read_price_list(path, Choices()).items
    assert (item.sku, item.price, item.gtin) == ("007", "1.299", "4006381333931")
    book.copy_worksheet(sheet)
    book.save(path)
    with pytest.raises(CaesError, match="Which sheet is meant"):
        read_price_list(path, Choices())
    assert read_price_list(path, Choices(sheet="Prices")).items == [item]


@pytest.mark.parametrize(
    ("number_format", "price", "currency"),
    [
        (r"#,##0.00\ [$CHF-807];[RED]\-#,##0.00\ [$CHF-807]", "46.57", "CHF"),
        (r'_-* #,##0.00\ "Kč"_-;\-* #,##0.00\ "Kč"_-', "46.57", "CZK"),
        (r"\£#,##0.000", "46.565", "GBP"),
        (r"#,##0.00\ _€", "46.57", None),
        ("[$-407]0.00", "46.57", None),
        ('0.00" each"', "46.57", None),
        ("0", "46.565", None),
    ],
)
def test_a_workbook_s_price_has_the_cents_and_the_currency_that_it_shows(
    tmp_path, number_format, price, currency
):
    book = openpyxl.Workbook()
    for row in (["Name", "Price"], ["Kettle", 46.565]):
        book.active.append(row)
    book.active["B2"].number_format = number_format
    book.save(path := tmp_path / "a.xlsx")
    assert basics(read_price_list(path, Choices())) == [(None, "Kettle", price, currency)]


def test_a_merchant_feed_gives_its_items(read):
    feed = """<rss xmlns:g="http://base.google.com/ns/1.0"><channel><title>Shop</title><item><g:id>007</g:id>
    <title>Orla Tee</title><link>https://my.example/tee</link><g:shipping><g:price>4.95 EUR</g:price></g:shipping>
    <g:price>20.00 EUR</g:price><g:size>M</g:size></item></channel></rss>"""
    (item,) = read(feed, "feed.xml").items
    assert (item.price, item.shipping, item.options, item.url) == (
        "20.00",
        "4.95",
        {"size": "M"},
        "https://my.example/tee",
    )


def test_it_says_what_it_took_and_what_it_skipped(read):
    found = read(
        "Name,Price EUR,EAN,Picture,Shop A,Competitor price\n"
        "Pan,12,4.00638E+12,https://my.example/1.jpg,https://a.example/1 www.b.example/1,11\nLid,on request,,,,"
    )
    assert found.columns == {"gtin": ["EAN"], "price": ["Price EUR"], "name": ["Name"], "rivals": ["Shop A"]}
    assert found.items[0].rival_urls == ["https://a.example/1", "https://www.b.example/1"]
    assert [note.partition(": ")[2] for note in found.notes] == ["line 2.", "line 3."]


@pytest.mark.parametrize(
    ("text", "cause", "choices", "price"),
    [
        ("Name;Price\nPan;1.299", "Line 2: is '1.299' 1.299 or 1299", {"decimal": ","}, "1299.00"),
        (
            "Name,Price A,Price B\nPan,1,2",
            "Which column is the price",
            {"columns": ["price=price b"]},
            "2.00",
        ),
        (
            "Thing,Tag\nPan,3",
            "The headings are 'Thing', 'Tag'",
            {"columns": ["name=Thing", "price=B"]},
            "3.00",
        ),
        ("Pan,4\nLid,5", "no header", {"columns": ["name=A", "price=B"]}, "4.00"),
    ],
)
def test_an_ambiguous_file_is_refused_until_an_option_settles_it(read, text, cause, choices, price):
    with pytest.raises(CaesError, match=cause):
        read(text)
    assert read(text, **choices).items[0].price == price


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("Name,Price\nPan,12,50", "Line 2 has more cells"),
        ("SKU,Name,Price\n1,Pan,12\n1,Lid,3", "Lines 2 and 3 are both"),
        ('Name,Price\n"Pan,12\nLid,3', "Check its quotes"),
        ("Name,Price\nPan,-12", "'-12' is no price"),
        ("Name,Price\nPan,10-12", "is no price"),
        ("SKU,Name,Price\n1.2E+12,Pan,12", "rounded the SKU"),
        ("", "no products"),
    ],
)
def test_a_faulty_file_is_refused_with_the_cause(read, text, cause):
    with pytest.raises(CaesError, match=cause):
        read(text)


@settings(max_examples=100, derandomize=True)
@given(st.integers(1, 10**10), st.sampled_from([",.", ".,", " ,", "'."]))
def test_any_amount_is_read_back_in_any_notation(cents, marks):
    written = f"{Decimal(cents) / 100:,.2f}".translate(str.maketrans(",.", marks))
    assert Decimal(amount_in(f"{written} €", None, "EUR")) == Decimal(cents) / 100
