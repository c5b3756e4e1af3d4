"""Prices as the world's shops write them."""

from decimal import Decimal

import pytest
from babel import Locale, UnknownLocaleError
from babel.numbers import format_currency
from hypothesis import given
from hypothesis import strategies as st

from caes_spiders.page import Page
from caes_spiders.page.money import find_prices, page_currency, shown_amount, stated_amount
from caes_spiders.page.money.joined_runs import MAX_RUN_LENGTH
from caes_spiders.text.money.currencies import country_currencies, decimals_of


def prices_of(body, lang="", url="https://shop.example/"):
    page = Page(f'<html lang="{lang}"><body>{body}</body></html>', url)
    return page, find_prices(page)


def read(body, **where):
    page, prices = prices_of(body, **where)
    return ", ".join(f"{price.amount} {page_currency(page, price.sign)}" for price in prices)


@pytest.mark.parametrize(
    ("html", "expected"),
    [
        ("89¢", "0.89 USD"),
        ("$.99", "0.99 USD"),
        ('<b class="price">75p</b>', "0.75 GBP"),
        ("$19<sup>99</sup>", "19.99 USD"),
        ("<sup>$</sup><span>1,299</span><sup>00</sup>", "1299.00 USD"),
        ("19<sup>,99</sup> €", "19.99 EUR"),
        ("19,<sup>99</sup> €", "19.99 EUR"),
        ("19<sup>€99</sup>", "19.99 EUR"),
        ("19 €<sup>99</sup>", "19.99 EUR"),
        ("1.299<sup>99 Lei</sup>", "1299.99 RON"),
        ("<span>$</span><span>19</span><span>.</span><span>99</span>", "19.99 USD"),
        ('<div class="price"><div>19</div><div class="cents">99</div></div>', "19.99 None"),
        ("19€90", "19.90 EUR"),
        ("$19⁹⁹", "19.99 USD"),
        ("1 299,- Kč", "1299 CZK"),
        ("Rs. 1,23,456", "123456 INR"),
        ("CHF 1'299.50", "1299.50 CHF"),
        ("$25.00 CAD", "25.00 CAD"),
        ("$0.045", "0.045 USD"),
        ("12.345 KWD", "12.345 KWD"),
        ("KWD 1,250", "1250 KWD"),
        ("BHD 1,250.500", "1250.500 BHD"),
        ("1 299,000 TND", "1299.000 TND"),
        ("12.345 €", "12345 EUR"),
        ("GEL 12.50", "12.50 GEL"),
        ("١٬٢٣٤٫٥٠ ر.س", "1234.50 SAR"),
        ("\u200f1,175.00\u00a0\u200fد.إ.\u200f", "1175.00 AED"),
        ("۲۵۰,۰۰۰ تومان", "250000 IRT"),
        ('149 ש"ח', "149 ILS"),
        ("１，２８０円", "1280 JPY"),
        ("1.5万円", "15000 JPY"),
        ("1.290.000đ", "1290000 VND"),
        ("<a>Phone 13</a> <b>799 €</b>", "799 EUR"),
        ("K2 €5", "5 EUR"),
        ("<h2>Wishbone 2018</h2><p><span>R$</span>\u00a0<bdi>289,00</bdi></p>", "289.00 BRL"),
        ("<p><b>19</b> <i>€</i></p><p>4 left</p>", "19 EUR"),
        ('<p class="price"><b>19 €</b> <b>25 €</b></p>', "19 EUR, 25 EUR"),
        ('<p class="price"><b>$19</b><b>$25</b></p>', "19 USD, 25 USD"),
        ('<p class="price">$19 <span class="review-count">45</span></p>', "19 USD"),
        ("<span>4.5</span> <span>$19.99</span>", "19.99 USD"),
    ],
)
def test_an_amount_is_read_with_its_currency(html, expected):
    assert read(html) == expected


@pytest.mark.parametrize(
    "html",
    [
        '<div class="price-box"><span class="rating">4.75</span></div>',
        '<div class="price-box"><span>4.8</span></div>',
        '<span class="rating-amount">5</span>',
        "TOP 10, AMD 5600, CVE 2021, 5 KGS",
        "1080p, iPhone 5c, 12 ct, R 15, 4K, 3 kraft bags",
        "LC34G55, 65UG4S14, SGD131-1WQ9",
    ],
)
def test_ratings_names_and_measures_are_no_prices(html):
    assert read(html) == ""


@pytest.mark.parametrize(
    ("html", "where", "expected"),
    [
        ("$5", {"url": "https://shop.com.au/", "lang": "en-US"}, "5 AUD"),
        ("$5", {"url": "https://shop.com.co/"}, "5 COP"),
        ("$5", {"url": "https://shop.co/"}, "5 USD"),
        ("$5", {"lang": "ar"}, "5 USD"),
        ("5 kr.", {"lang": "da"}, "5 DKK"),
        ("5 lei", {"url": "https://shop.md/", "lang": "ro"}, "5 MDL"),
        ("5元", {"lang": "zh-Hant"}, "5 TWD"),
        ("Now R 199", {"url": "https://shop.co.za/"}, "199 ZAR"),
        ("Now 89p", {"url": "https://shop.co.uk/"}, "0.89 GBP"),
        ("12,500 DT", {"url": "https://shop.tn/"}, "12.500 TND"),
        ("5.250 ريال", {"lang": "ar-OM"}, "5.250 OMR"),
    ],
)
def test_the_site_s_country_settles_a_shared_sign(html, where, expected):
    assert read(html, **where) == expected


def test_every_country_s_own_way_to_write_its_currency_is_read():
    wrong, tried = {}, set()
    for country, codes in country_currencies().items():
        try:
            locale = Locale.parse(f"und_{country}")
        except (UnknownLocaleError, ValueError):
            continue
        for code in codes if locale.territory == country else ():
            value = round(Decimal("12345.678"), decimals_of(code))
            for written in (format_currency(value, code, locale=locale), f"{value} {code}"):
                found = read(f'<p class="price">{written}</p>', lang=f"{locale.language}-{country}")
                tried.add(code)
                # Cape Verde's sign is its decimal point, which CLDR leaves out.
                if found != f"{value} {code}" and "\u200b" not in written:
                    wrong[written] = found, code
    assert len(tried) > 140
    assert wrong == {}


@pytest.mark.parametrize(
    ("html", "kinds"),
    [
        ("<span>Cena pro členy klubu</span> <b>379 Kč</b><p>Cena 459 Kč</p>", ["member", None]),
        ("€10 Members: €8", [None, "member"]),
        ("<b>$23.84</b>/mo for 30 months", ["instalment"]),
        ("R$ 120,00 ou 3x R$ 40,00", [None, "instalment"]),
        ("2,49 € (4,98 € / 1 kg)", [None, "unit"]),
        ("107,50 € HT 129,00 € TTC", ["net", None]),
        ("£10 ex VAT £12 inc VAT", ["net", None]),
        ("<b>2&nbsp;/&nbsp;</b> <b>$5.00</b><p><i>3 </i> voor <b> €4</b></p>", ["bulk", "bulk"]),
        ("<b>3 x </b> <b>€40</b>", ["instalment"]),
        ("<p>10 or more: $4</p><p>Used from $3</p>", ["bulk", "used"]),
        ("<p>$20 + $5 shipping</p><p>Save $2</p><p>-$2</p>", [None, "delivery", "saving", "saving"]),
        ("<p>Free shipping! Now $20</p><p>$5 - $9</p><p>$5-$9</p>", [None] * 5),
        ("<p>Washing machine $200 offer</p>", [None]),
    ],
)
def test_the_words_around_an_amount_give_its_kind(html, kinds):
    assert [price.kind for price in prices_of(html)[1]] == kinds


@pytest.mark.parametrize(
    "html",
    ["<del>$9</del> $5", "Was $9 Now $5", '<b class="oldPrice">$9</b> <b>$5</b>', "במקום ₪9 עכשיו ₪5"],
)
def test_a_former_price_is_told_from_the_current_one(html):
    assert [price.old for price in prices_of(html)[1]] == [True, False]


@given(st.integers(1, 10**8), st.integers(0, 99), st.sampled_from([",.", ".,", " ,", "\u00a0,", "'.", "٬٫"]))
def test_an_amount_is_read_in_any_grouping(whole, cents, marks):
    written = f"{whole:,}".replace(",", marks[0]) + f"{marks[1]}{cents:02}"
    assert shown_amount(written) == f"{whole}.{cents:02}"


@given(
    st.lists(st.sampled_from([*"019٣.,٫ $€p¢-x\n", "99", "⁹⁹", "<sup>", "</sup>", "<b class=price>", "KWD"]))
)
def test_any_text_gives_positive_amounts_or_none(pieces):
    assert all(Decimal(price.amount) == price.value > 0 for price in prices_of("".join(pieces))[1])


def test_a_stated_amount_keeps_its_currency_s_decimals():
    assert [stated_amount("12.345", code) for code in ("KWD", "EUR")] == ["12.345", "12.34"]
    assert [stated_amount(text) for text in ("0.004", "0.00", "1,299.5", "7")] == [
        "0.004",
        None,
        "1299.50",
        "7",
    ]


def test_only_the_start_of_an_endless_text_node_is_searched():
    _, prices = prices_of(f"<p>{'$12 ' * 375_000}</p><p>€7</p>")
    assert len(prices) <= MAX_RUN_LENGTH / 4 + 1
    assert prices[-1].amount == "7"
