"""Whether a product can be bought, by the notices and controls of common shop software."""

import pytest

from caes_spiders import extract
from tests.support.products import BUY, URL, json_ld, offer, product_of, thing

PRICE = '<div class="row"><span class="price">€9.00</span></div>'
SIZES = '<select name="size"><option>Choose</option><option>S</option><option>M</option></select>'


@pytest.mark.parametrize(
    "body",
    [
        '<input type="submit" name="add" value="Sold Out" disabled>',
        '<img src="/skin/btn.gif" alt="품절">',
        '<a class="button is-disabled" href="#">Ausverkauft</a>',
        '<p>Stock: 0</p><a class="btn" href="/ask">Ask a question</a>',
        "<p>This product is currently out of stock and unavailable.</p><button>Add to my wish list</button>",
        '<b>Esgotado</b><button class="add-to-cart-wishlist">♡</button>',
        '<p>We will write when this item is in stock.</p><input type="email"><button>Remind me</button>',
        '<span id="product-availability">Rupture de stock</span><button disabled>Ajouter au panier</button>',
        '<div class="status">Sold out. Free delivery on other orders.</div>',
        '<p>Slutsåld</p><div style="display:none"><button>Lägg i varukorgen</button></div>',
        f"<ul><li>Product Code: K2</li><li>Availability: Out Of Stock</li></ul>{BUY}",
        "<p>Quantity in stock: 0</p>",
        "<p>Stock: 0 pcs</p>",
        "<p>This listing has ended.</p><a href='/similar'>See similar items</a>",
    ],
)
def test_a_product_that_cannot_be_ordered_is_out_of_stock(body):
    assert product_of(PRICE + body)["availability"] == "OutOfStock"


@pytest.mark.parametrize(
    "body",
    [
        f"{SIZES}<button disabled>Add to basket</button>",
        '<button class="btn disabled:opacity-50">Add to basket</button>',
        f"<ul><li>40</li><li>41</li><li>42 <i>Sold out</i></li><li>43</li></ul>{BUY}",
        f'{BUY}<div class="popup"><p>Sold out</p><button>Notify me</button></div>',
        f'{BUY}<a href="#">Email me when back in stock</a>',
        f"{BUY}<p>Pickup currently unavailable</p>",
        f'{BUY}<ul class="stores"><li>North: out of stock</li><li>South: in stock</li></ul>',
        '<button name="add"><span>Add to cart</span><span hidden>Sold out</span></button>',
        "<p>Stock: 14</p>",
        "<p>Stock: 14 pcs</p>",
        f"<p>Out of stock at Midtown</p>{BUY}",
    ],
)
def test_words_about_a_size_a_branch_or_another_day_leave_it_in_stock(body):
    assert product_of(PRICE + body)["availability"] == "InStock"


@pytest.mark.parametrize("before", ["", "<p>Hearth</p>"])
def test_a_stock_line_counts_as_a_page_s_first_line_too(before):
    html = f"<title>Orla K2</title>{before}<p>Availability: Out Of Stock</p><h1>Orla K2</h1>{PRICE}{BUY}"
    assert extract(html, URL, extractors=["product"]).product["availability"] == "OutOfStock"


def test_a_wrapper_s_name_does_not_set_the_product_s_own_notice_apart():
    body = f'<div class="product-options-page"><h1>Orla K2 Kettle</h1>{PRICE}<p>Sold out</p></div>'
    assert product_of(body)["availability"] == "OutOfStock"


def test_a_shut_button_and_a_notice_outweigh_markup_that_never_changes():
    body = f"{PRICE}<button disabled>Sold out</button>"
    assert product_of(body, json_ld(thing(offers=offer("9.00"))))["availability"] == "OutOfStock"
