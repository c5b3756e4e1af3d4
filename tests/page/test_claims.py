import pytest

from caes_spiders.page import Page
from caes_spiders.page.claims import claimed_total


@pytest.mark.parametrize(
    ("html", "total"),
    [
        ("<p>24 products</p>", 24),
        ("<p>There are 1,204 products.</p>", 1204),
        ("<p>Showing 1–8 of 24 results</p>", 24),
        ("<p>Showing 1 to 15 of 43 (3 Pages)</p>", 43),
        ("<p><b>17</b> results - showing <b>1</b> to <b>8</b>.</p>", 17),
        ("<p>You have viewed 8 of 24 products</p><p>8 products</p>", 24),
        ("<p>Artikel 1 - 20 von 1.250</p>", 1250),
        ("<h1>Kettles (24 items)</h1>", 24),
        ("<p>Page 1 of 3</p>", None),
        ("<p>24 products per page</p>", None),
        ("<p>3 items in your cart</p>", None),
        ("<header>2 items</header><aside>9 products</aside><a href='/a'>5 products</a>", None),
        ("<p>12 products</p><p>7 products</p>", None),
        ("<p>4.5 out of 5 stars</p><p>€24 products</p>", None),
    ],
)
def test_a_list_claims_its_total_and_no_other_number(html, total):
    assert claimed_total(Page(html)) == total
