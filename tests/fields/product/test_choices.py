"""Variants that exist only as a page's controls."""

import pytest

from tests.support.products import BUY, product_of, values

PRICE = '<p class="price">€29.90</p>'


def variants(product):
    return [(one["options"], one["price"], one["availability"]) for one in product["variants"]]


@pytest.mark.parametrize(
    ("name", "controls"),
    [
        ("size", '<select name="size"><option value="">Choose<option>S<option disabled>M<option>L</select>'),
        (
            "größe",
            "<label>Größe</label><select><option>Bitte wählen<option>S<option>M - ausverkauft<option>L</select>",
        ),
        ("size", '<div class="sizes"><button>S</button><button disabled>M</button><button>L</button></div>'),
        ("taille", '<p>Taille</p><ul class="swatches"><li>S<li class="swatch--sold-out">M<li>L</ul>'),
        ("size", '<ul class="size-list"><li>S<li>M <small>Sold out</small><li>L</ul>'),
        (
            "size",
            '<fieldset><legend>Size</legend><input type="radio" name="o" id="a"><label for="a">S</label>'
            '<input type="radio" name="o" id="b" class="disabled"><label for="b">M<span class="visually-hidden">'
            'Variant sold out or unavailable</span></label><input type="radio" name="o" id="c"><label for="c">L</label></fieldset>',
        ),
    ],
)
def test_each_size_has_its_own_stock(name, controls):
    product = product_of(PRICE + controls + BUY)
    assert product["availability"] == "InStock"
    assert variants(product) == [
        ({name: "S"}, "29.90", "InStock"),
        ({name: "M"}, "29.90", "OutOfStock"),
        ({name: "L"}, "29.90", "InStock"),
    ]


@pytest.mark.parametrize(
    ("shown", "entries"),
    [
        (PRICE, "<option selected>250 g – 29,90 €<option>500 g – 49,90 €"),
        (PRICE, "<option>250 g<option>500 g (+€20.00)"),
        ("", "<option>250 g: €29.90<option>500 g: €49.90"),
    ],
)
def test_each_size_has_its_own_price(shown, entries):
    product = product_of(f'{shown}<select name="weight">{entries}</select>{BUY}')
    assert values(product, "price", "regular_price") == ("29.90", None)
    assert variants(product) == [
        ({"weight": "250 g"}, "29.90", "InStock"),
        ({"weight": "500 g"}, "49.90", "InStock"),
    ]


def test_a_european_size_is_no_price():
    product = product_of(f'{PRICE}<select name="size"><option>10 / 44 EUR<option>11 / 45 EUR</select>{BUY}')
    assert variants(product)[1] == ({"size": "11 / 45 EUR"}, "29.90", "InStock")


def test_the_chosen_colour_holds_for_each_size():
    colours = '<select name="colour"><option>Red<option selected>Blue</select>'
    product = product_of(f'{PRICE}{colours}<select name="size"><option>S<option>M</select>{BUY}')
    assert [one["options"] for one in product["variants"]] == [
        {"colour": "Blue", "size": size} for size in "SM"
    ]


@pytest.mark.parametrize(
    "controls",
    [
        "<select><option>1<option>2<option>3</select>",
        '<div class="player-modal"><label>Color</label><select><option>White<option>Black</select></div>',
        '<select name="qty"><option>6<option>12</select>',
        '<select name="delivery"><option>Standard – €3.00<option>Express – €9.00</select>',
        '<select name="c"><option>France<option>Spain</select>',
        '<ul class="sizes"><li><a href="/p/s">S</a><li><a href="/p/m">M</a></ul>',
    ],
)
def test_other_controls_and_links_to_other_pages_are_no_variants(controls):
    assert values(product_of(PRICE + controls + BUY), "price", "variants") == ("29.90", [])
