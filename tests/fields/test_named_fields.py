import json

import pytest

from caes_spiders import Profile, extract, extract_site
from tests.support import pages

TIME = {"@type": "QuantitativeValue", "unitCode": "DAY"}
SHIPPING = {
    "deliveryTime": {
        "handlingTime": TIME | {"minValue": 0, "maxValue": 1},
        "transitTime": TIME | {"minValue": 2, "maxValue": 3},
    }
}


def found(name, html, **options):
    page = pages.product().replace("<h2>Description", f"{html}<h2>Description")
    return extract(page, "https://shop.example/k2", profile=Profile(fields=[name], **options)).extras[name]


def markup(**properties):
    return f'<script type="application/ld+json">{json.dumps(properties)}</script>'


@pytest.mark.parametrize(
    ("html", "value"),
    [
        ("<table><tr><th>Delivery time</th><td>2-4 days</td></tr></table>", "2-4 days"),
        ("<table><tr><td>DELIVERY TIME</td><td>:</td><td>next week</td></tr></table>", "next week"),
        ("<table><tr><th>Colour</th><th>Delivery time</th><th>Size</th></tr><tr><td>red</td><td>3 days</td><td>L</td></tr></table>", "3 days"),
        ("<dl><dt>Lead time</dt><dd>3 weeks</dd></dl>", "3 weeks"),
        ("<p>Delivery time: 2-4 days | Returns: 30 days</p>", "2-4 days"),
        ("<p><b>Estimated delivery time:</b> <i>7 days</i> <b>Cost:</b> free</p>", "7 days"),
        ("<div><span>Delivery time</span><span>on request</span></div>", "on request"),
        ("<h3>Delivery time</h3><p>About a week</p>", "About a week"),
        ("<p>Sofort lieferbar. Lieferzeit: 1 - 2 Werktage.</p>", "1 - 2 Werktage"),
        ("<p>lagernd, Lieferzeit ca. 3-5 Werktage</p>", "3-5 Werktage"),
        ("<p>Délai de livraison : 2 à 3 jours ouvrés</p>", "2 à 3 jours ouvrés"),
        ("<p>In Stock - Usually ships in 1 to 2 business days</p>", "1 to 2 business days"),
        ("<p>The delivery time is about 5 days from your order.</p>", "5 days"),
        ('<p class="shipping-note">3-5 working days</p>', "3-5 working days"),
        ('<p class="product__delivery-time">tomorrow</p>', "tomorrow"),
        ('<script>window.state = {"product": {"deliveryTime": "48 hours"}}</script>', "48 hours"),
        (markup(**{"@type": "OfferShippingDetails"}, **SHIPPING), "2-4 days"),
        ("", None),
        ("<div><b>Free shipping</b><span>14 Day Returns</span></div>", None),
        ("<p>Delivery times may vary.</p><p>Please ask us about the delivery time before you order.</p>", None),
        ('<ul><li><a href="/d">Delivery time</a></li><li><a href="/r">Returns</a></li></ul>', None),
        ("<table><tr><th>Delivery time</th><td></td></tr><tr><th>Colour</th><td>red</td></tr></table>", None),
        ('<p class="shipping-note">Free shipping over €50</p><p>Delivery: €4.90</p>', None),
        ('<script>window.state = {"messages": {"deliveryTime": "Lieferzeit"}}</script>', None),
    ],
)  # fmt: skip
def test_delivery_time_is_found_by_its_label_or_is_empty(html, value):
    assert found("delivery time", html) == value


@pytest.mark.parametrize(
    ("name", "html", "value"),
    [
        ("Weight", "<p>Shipping weight: 3 kg</p><p>Item weight (net): 2.1 kg</p>", "2.1 kg"),
        ("weight", '<p>Shipping weight: 3 kg</p><b class="font-weight-bold">New</b>', None),
        ("color", "<p>Farbe: grün</p>", "grün"),
        ("colour", "<div><label>Colour</label><select><option>Red</option></select><p>Only three left</p></div>", None),
        ("lid_type", "<p>Lid type: hinged</p>", "hinged"),
        ("isbn-13", "<p>ISBN-10: 031612558X<br>ISBN-13: 9780316125581</p>", "9780316125581"),
        ("publisher", markup(**{"@type": "Book", "publisher": {"@type": "Organization", "name": "Pine"}}), "Pine"),
        ("price", "", "39.90"),
        ("原産国", "<p>原産国：日本</p>", "日本"),
    ],
)  # fmt: skip
def test_any_name_is_found_in_any_spelling(name, html, value):
    assert found(name, html) == value


def test_the_dictionary_s_synonyms_and_the_user_s_patterns_count():
    assert found("flex", "<p>Cord length: 80 cm</p>") is None
    assert found("flex", "<p>Cord length: 80 cm</p>", terms={"flex": ["cord length"]}) == "80 cm"
    assert found("cover", "", patterns=[(None, "Cover", r"warranty of (\w+ years)")]) == "two years"


def test_two_templates_give_one_name():
    notes = ('<p class="shipping-note">{} days</p>', "<p>Delivery time: {} days</p>")
    site = [
        (
            pages.product(f"Kettle K{n}").replace("<h2>Description", f"{note.format(n)}<h2>Description"),
            f"https://s{s}.example/{n}",
        )
        for s, note in enumerate(notes)
        for n in (2, 3)
    ]
    results = extract_site(site, profile=Profile(fields="delivery time"))
    assert [result.extras["delivery time"] for result in results] == ["2 days", "3 days"] * 2
