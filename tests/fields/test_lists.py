"""Records, the next page, attributes and differential fields."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from caes_spiders import Profile, extract, extract_site
from caes_spiders.schema.errors import CaesError
from caes_spiders.text.patterns import compile_pattern
from tests.support import pages

URL = "https://shop.example/list"


def records_of(main):
    return extract(pages.framed("Kettles", f"<h1>Kettles</h1>{main}"), URL, extractors=["records"]).records


def card(n, badge=""):
    return f'<div class="card">{badge}<a href="/p/{n}">Orla Kettle K{n}</a><span class="price">€{n}9.90</span></div>'


@given(st.integers(4, 30), st.integers(2, 5))
def test_a_grid_split_into_rows_is_one_list(count, width):
    rows = (
        "".join(card(n) for n in range(start, min(start + width, count + 1)))
        for start in range(1, count + 1, width)
    )
    records = records_of("".join(f'<div class="row">{row}</div>' for row in rows))
    assert [(record["url"], record["price"]) for record in records] == [
        (f"https://shop.example/p/{n}", f"{n}9.90") for n in range(1, count + 1)
    ]


def test_an_advert_is_no_record_and_a_missing_field_shifts_no_cell():
    cards = [
        card(1, '<em class="badge">New</em>'),
        card(2),
        '<div class="ad"><ins><p>Advertisement</p></ins></div>',
        card(3),
        card(4),
    ]
    assert [record["cells"] for record in records_of(f"<div>{''.join(cards)}</div>")] == [
        ["New" if n == 1 else None, f"Orla Kettle K{n}", f"€{n}9.90"] for n in (1, 2, 3, 4)
    ]


def test_a_record_may_span_several_siblings():
    parts = "".join(
        f'<h3><a href="/p/{n}">Orla Kettle K{n}</a></h3><p>Holds {n} litres of water.</p><div>€{n}9.90</div>'
        for n in range(1, 6)
    )
    assert [(record["title"], record["price"]) for record in records_of(f"<div>{parts}</div>")] == [
        (f"Orla Kettle K{n}", f"{n}9.90") for n in range(1, 6)
    ]


@pytest.mark.parametrize(
    "naming",
    [
        '<a href="/p/{0}">Orla K{0}</a><div class="card-subtitle">Cordless kettle of {0} litres, brushed steel</div>',
        '<a href="/p/{0}"><div class="name">Orla K{0}</div><h3 class="sku">Item number: OK-{0}</h3></a>',
        '<a href="/p/{0}"><div>{0}4</div><div><span>Orla</span> K{0}</div></a>',
    ],
)
def test_a_record_s_title_is_its_whole_name_and_no_subtitle_or_code(naming):
    cards = (f'<div class="card">{naming.format(n)}<div>€{n}9.90</div></div>' for n in range(1, 7))
    titles = [record["title"] for record in records_of(f"<div>{''.join(cards)}</div>")]
    assert titles == [f"Orla K{n}" for n in range(1, 7)]


@pytest.mark.parametrize(
    "row",
    [
        '<div><span>{0}</span><div><input type="text"><span>{0} is too short</span></div></div>',
        "<div><b>{0}</b><span>You will love its {0} every single day of the year.</span></div>",
        "<div><b>{0}</b><div><button>Shop {0}</button></div></div>",
        "<div><b>{0}</b><span>Loading content</span></div>",
        "<div><b>US ${1}4.90</b><span>per {0}</span></div>",
        "<div><b>Jun 202{1}</b><span>Good {0}</span></div>",
    ],
)
def test_form_fields_selling_points_teasers_prices_and_dates_are_no_attributes(row):
    rows = "".join(row.format(word, n) for n, word in enumerate(("Name", "Street", "Town", "Lid"), 1))
    html = pages.product(specs={"Spout": "short", "Base": "round"})
    found = extract(html.replace("<table", f'<div class="details">{rows}</div><table'), URL).attributes
    assert [(one["name"], one["value"]) for one in found] == [("Spout", "short"), ("Base", "round")]


@pytest.mark.parametrize(
    "layout",
    [
        "<div><div><span>{}</span><span>{}</span></div><div><span>{}</span><span>{}</span></div></div>",
        "<p>{}: {} | {}: {}</p>",
        "<p>{} \u200f: \u200e{}<br>{}: {}</p>",
    ],
)
def test_pairs_that_share_a_row_come_apart(layout):
    specs = [("Spout", "short"), ("Base", "round"), ("Lid", "hinged"), ("Filter", "mesh")]
    rows = layout.format(*specs[0], *specs[1]) + layout.format(*specs[2], *specs[3])
    found = extract(
        pages.product().replace("<table", f'<div class="specs">{rows}</div><table'), URL
    ).attributes
    assert [(one["name"], one["value"]) for one in found] == specs


@pytest.mark.parametrize(
    ("links", "following"),
    [
        ('<a href="?page=1">1</a> <b>2</b> <a href="?page=3">3</a> <a href="?page=9">9</a>', "3"),
        ('<a href="?page=1">« Назад</a> <a href="?page=3">Следующая</a>', "3"),
        ('<a href="?page=1">‹</a> <a href="?page=3" aria-label="Weiter"><svg></svg></a>', "3"),
        ('<a href="?page=1">Previous</a> <a href="?page=1">1</a> <b>2</b>', None),
    ],
)
def test_the_next_page_is_found_and_the_last_page_has_none(links, following):
    html = pages.product_list([1, 2, 3]).replace("</main>", f'<div class="pagination">{links}</div></main>')
    assert extract(html, f"{URL}?page=2").next_page == (following and f"{URL}?page={following}")


def test_known_attributes_get_a_common_key_and_unit():
    specs = {
        "Hmotnosť": "1,2 kg",
        "Speicherkapazität": "1 TB",
        "Диагональ экрана": "15,6 дюйма",
        "Lid": "hinged",
    }
    attributes = extract(pages.product(specs=specs), URL).attributes
    assert [(one.get("key"), one.get("number"), one.get("unit")) for one in attributes] == [
        ("weight", 1200, "g"), ("storage", 1024, "GB"), ("screen_size", 15.6, "in"), (None, None, None),
    ]  # fmt: skip


def test_running_text_gives_attributes_by_the_topic_s_patterns_and_the_user_s():
    html = pages.product(
        "Orla smartphone", about="It has 8 GB RAM and a 5000 mAh battery, and is rated IP68."
    )
    found = extract(html, URL, profile=Profile(patterns=[(None, "Sealing", r"rated (IP\d+)")])).attributes
    assert {(one.get("key"), one.get("number")) for one in found} >= {("memory", 8), ("battery", 5000)}
    assert (found[0]["name"], found[0]["value"]) == ("Sealing", "IP68")


@pytest.mark.parametrize(
    ("expression", "cause"), [("(a", "missing"), (r"(a)\1", "escape"), ("(?<=a)b", "perl operator")]
)
def test_a_bad_pattern_is_refused_with_its_cause(expression, cause):
    with pytest.raises(CaesError, match=cause):
        compile_pattern(expression)


def fields_of(rows_by_page, **options):
    def page(n, rows):
        listed = "".join(f'<div class="row"><span>{label}:</span> {value}</div>' for label, value in rows)
        return pages.framed(
            f"Book {n}", f'<h1>Book {n}</h1><div class="facts">{listed}</div>'
        ), f"https://books.example/{n}"

    results = extract_site(
        map(page, range(9), rows_by_page), extractors=["differential"], profile=Profile(**options)
    )
    return [
        {label: result.fields.get(label) for label in ("Publisher", "Pages", "Series")} for result in results
    ]


BOOKS = [
    [("Publisher", "Ash"), ("Pages", "120"), ("Series", "Rivers")],
    [("Pages", "340"), ("Publisher", "<b><a href='/b'>Birch</a></b>")],
    [("Series", "Hills"), ("Publisher", "Cedar"), ("Pages", "88")],
    [("Publisher", "Ash"), ("Pages", "45")],
]


def test_fields_survive_optional_reordered_and_wrapped_rows():
    assert fields_of(BOOKS) == [
        {"Publisher": "Ash", "Pages": "120", "Series": "Rivers"},
        {"Publisher": "Birch", "Pages": "340", "Series": None},
        {"Publisher": "Cedar", "Pages": "88", "Series": "Hills"},
        {"Publisher": "Ash", "Pages": "45", "Series": None},
    ]


def test_the_depth_threshold_leaves_out_deeply_wrapped_values():
    assert [page["Publisher"] for page in fields_of(BOOKS, depth_threshold=1)] == [
        "Ash",
        None,
        "Cedar",
        "Ash",
    ]


@pytest.mark.parametrize(
    "names", [("Mobile phones", "Laptops", "Your basket"), ("Washing machines", "Dishwashers", "TV")]
)
def test_a_menu_is_no_list_of_records(names):
    menu = "".join(f'<li><a href="/{n}">{name}</a></li>' for n, name in enumerate(names))
    html = f'<div id="top"><ul class="menu">{menu}</ul></div><div id="content"><h1>Search</h1>{card(1)}</div>'
    assert extract(html, URL, extractors=["records"]).records == []
