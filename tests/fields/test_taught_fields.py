import pickle
import re
from dataclasses import asdict

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from caes_spiders import Profile, extract, learn_fields
from tests.support import pages
from tests.support.books import address, book

FIRST = {
    "title": "The Quiet River",
    "writer": "Mara Lind",
    "publisher": "Value Books",
    "wait": "2-4 days",
    "length": "120",
    "binding": "paperback",
    "club": "12.5",
    "sample": "https://books.example/samples/1.pdf",
    "shelf": "S-17",
}
SECOND = {
    "title": "Seven Bridges of the North",
    "writer": "Tom de Waal",
    "publisher": "Harbour & Sons Ltd.",
    "wait": "3 weeks",
    "length": "220",
    "binding": "Paperback",
    "club": "1299.00",
    "sample": "https://books.example/samples/2.pdf",
    "shelf": "S-27",
}


@pytest.fixture(scope="module")
def profile():
    return Profile(fields=learn_fields([(book(1), address(1), FIRST)]))


def taught(values, html=None):
    return Profile(fields=learn_fields([(html or book(1), address(1), values)]))


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("", ""),
        (r'class="(eta|byline|specs|club|sample)"', r'class="x-\1-2"'),
        (r'class="(\w)([\w-]+)"', r'class="\2\1"'),
        ("<tr><th>Publisher", "<tr><th>Series</th><td>Lakeside Stories</td></tr><tr><th>Publisher"),
        ('<p class="eta">', '<p class="gift">Gift wrap</p><p class="eta">'),
        ("<td>(Harbour.*?)</td>", r'<td><a href="/p">\1</a></td>'),
        ("(<table.*?</table>)", r'<section class="tab"><div>\1</div></section>'),
    ],
    ids=["as it is", "some classes", "all classes", "a row", "a line", "a link", "a wrapper"],
)
def test_one_example_reads_another_page_whatever_changed(profile, old, new):
    assert extract(re.sub(old, new, book(2), flags=re.DOTALL), address(2), profile=profile).extras == SECOND


@pytest.mark.parametrize(
    ("name", "gone"),
    [
        ("publisher", "<tr><th>Publisher.*?</tr>"),
        ("publisher", "Harbour & Sons Ltd."),
        ("wait", '<p class="eta">.*?</p>'),
        ("writer", '<p class="byline">.*?</p>'),
        ("club", '<p class="club">.*?</p>'),
        ("length", ", 220 pages"),
    ],
)
def test_a_value_that_is_gone_is_empty_and_no_neighbour_stands_in(profile, name, gone):
    assert extract(re.sub(gone, "", book(2)), address(2), profile=profile).extras == SECOND | {name: None}


def test_other_templates_and_other_sites_give_nothing(profile):
    nothing = dict.fromkeys(FIRST)
    assert (
        extract(pages.product_list([1, 2, 3]), address(9), profile=profile).extras | {"title": None}
        == nothing
    )
    assert extract(book(2), "https://other.example/b/2", profile=profile).extras == nothing
    also_by_name = Profile(fields=[*profile.fields, "publisher"])
    assert extract(book(3), "https://other.example/b/3", profile=also_by_name).extras["publisher"] == "Pine"


@pytest.mark.parametrize(
    ("first", "value", "second", "found"),
    [
        ("<li>Publisher: Value Books</li>", "Value Books", "<li>Pages: 9</li><li>Publisher: <b>Pine</b></li>", "Pine"),
        ("<p><b>A:</b> one <b>B:</b> two <b>C:</b> three</p>", "two", "<p><b>B:</b> a few <b>C:</b> six</p>", "a few"),
        ("<p>Size: L<br>Colour: red<br>Fit: slim</p>", "red", "<p>Colour: dark blue<br>Fit: wide</p>", "dark blue"),
        ("<p>Sold by Ann Lee (since 2019)</p>", "Ann Lee", "<p>Sold by B. Ray & Co (since 2004)</p>", "B. Ray & Co"),
        ("<li>Publisher: Pine (May 2010)</li>", "May 2010", "<li>Pages: 9 (ca.)</li><li>Publisher: Oak Ltd (1 June 1999)</li>", "1 June 1999"),
        ('<p class="f">Paperback, Pine, 2010</p>', "Pine", '<p class="f">Hard cover, Oak Ltd, 1999</p>', "Oak Ltd"),
        ("<h2>Salt (Paperback)</h2>", "Salt", "<h2>Bees (Book 2) (Hardcover)</h2>", "Bees (Book 2)"),
        ("<p>Ships in 2-4 days.</p>", "2-4 days", "<p>Ships in ca. 3 weeks.</p>", "ca. 3 weeks"),
        ("<dl><dt>出版社</dt><dd>青空書房</dd></dl>", "青空書房", "<dl><dt>著者</dt><dd>山田</dd><dt>出版社</dt><dd>海辺社</dd></dl>", "海辺社"),
        ('<p class="p">19<sup>90</sup> €</p>', "19.90", '<p class="p">1.249<sup>00</sup> €</p>', "1249.00"),
        ('<div class="about"><p>One.</p><p>Two.</p></div>', "One. Two.", '<div class="about"><p>Just one.</p></div>', "Just one."),
    ],
)  # fmt: skip
def test_a_value_is_cut_out_of_its_text(first, value, second, found):
    first, second = (
        pages.framed("Book", f"<h1>Book</h1><div>{html}</div><p>Free returns</p>") for html in (first, second)
    )
    assert extract(second, address(2), profile=taught({"it": value}, first)).extras == {"it": found}


def test_a_second_example_settles_which_of_two_places_is_meant():
    def page(listed, ours):
        return pages.framed("Book", f'<h1>Book</h1><p class="a">{listed}</p><p class="b">{ours}</p>')

    examples = [(page("Red", "Red"), None, {"it": "Red"}), (page("Green", "Blue"), None, {"it": "Blue"})]
    profile = pickle.loads(pickle.dumps(Profile(fields=learn_fields(examples))))
    assert extract(page("Red", "Pink"), profile=profile).extras == {"it": "Pink"}


def test_pointing_corrects_the_price_the_name_and_the_stock():
    wrong = book(1, marked_price="17.50", stock="Ask at the counter")
    corrections = {"price": "€12.50", "name": "Mara Lind", "out of stock": "Ask at the counter"}
    profile = taught(corrections, wrong)
    for stock, availability in (("Ask at the counter", "OutOfStock"), ("In stock", "InStock")):
        html = book(2, marked_price="1304.00", stock=stock)
        assert extract(html, address(2)).product["price"] == "1304.00"
        product = extract(html, address(2), profile=profile).product
        assert [product[name] for name in ("price", "name", "availability")] == [
            "1299.00",
            "Tom de Waal",
            availability,
        ]
    for other in (pages.product(), pages.article()):
        with_it, without = (extract(other, address(5), profile=one) for one in (profile, None))
        assert (with_it.page_types, with_it.product) == (without.page_types, without.product)


def test_pointing_at_a_price_makes_the_template_s_pages_product_pages():
    first, second = (
        pages.article("A print").replace("</h1>", f'</h1><span class="n">{n}</span>') for n in ("40", "55")
    )
    assert extract(second, address(2)).page_type == "article"
    result = extract(second, address(2), profile=taught({"price": "40"}, first))
    assert (result.page_type, result.product["price"]) == ("product", "55")


@pytest.mark.parametrize(
    ("values", "cause"),
    [
        ({"publisher": "Nobody"}, "does not have 'Nobody'"),
        ({" ": "Value Books"}, "needs a word"),
        ({"price": "Value Books"}, "cannot read"),
        ({"stock": "Free returns"}, 'under the name "in stock"'),
    ],
)
def test_a_bad_example_is_refused_with_the_cause(values, cause):
    with pytest.raises(ValueError, match=cause):
        taught(values)


@settings(max_examples=30)
@given(st.text("ab1 :,.(é字-", min_size=1, max_size=12).filter(lambda text: any(map(str.isalnum, text))))
def test_any_value_is_found_again_on_its_own_page(value):
    html = book(1).replace("Value Books", value)
    (field,) = learn_fields([(html, None, {"publisher": value})])
    assert asdict(field)["value"] == " ".join(value.split())
    assert extract(html, extractors=[], profile=Profile(fields=[field])).extras == {"publisher": field.value}
