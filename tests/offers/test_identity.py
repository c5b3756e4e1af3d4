import pytest
from hypothesis import given
from hypothesis import strategies as st

from caes_spiders.offers.distinct import DistinctOffers
from caes_spiders.offers.page_offers import page_offers
from tests.support.shops import SHOP, listing, product, variant


def distinct(*pages):
    offers = DistinctOffers()
    for page in pages:
        offers.add(page)
    return list(offers)


@pytest.mark.parametrize(
    ("first", "second"),
    [
        (product("/products/k"), product("/products/k/?_pos=3&_sid=a1&_ss=r")),
        (product("/products/k"), product("/collections/sale/products/k")),
        (product("/kettle"), product("/kettle?from=8f3a")),
        (product("/show.php?n=1"), product("/show.php?n=1&visit=8f3a77c1d0")),
        (product("/show.php?list=1&products_id=7"), product("/show.php?list=2&products_id=7")),
        (product("/kettle_1/"), product("/kettle_1/reviews/add/")),
        (product("/a"), product("/b", canonical="/a")),
        (product("/a", canonical="/c"), product("/b", canonical="/c")),
        (product("/a"), product("/b", redirected_from="/a")),
        (product("/a", sku="K2"), product("/b", sku="K2")),
        (product("/a", "Kettle", sku="K2"), product("/a", "New kettle", sku="K3")),
        (listing({"/a": ("Orla Ket…", "1")}), product("/b", redirected_from="/a")),
        (listing({"/a": ("Orla Ket…", "1")}), product("/b", canonical="/a")),
        (listing({"/kettle?r=1": ("Kettle", "1")}), listing({"/kettle?r=2": ("Kettle", "1")}, "/sale")),
    ],
)
def test_one_product_is_one_offer_however_it_is_reached(first, second):
    assert [len(distinct(first, second)), len(distinct(second, first))] == [1, 1]


@pytest.mark.parametrize(
    "pages",
    [
        (product("/a/kettle"), product("/b/kettle")),
        (product("/show.php?n=1"), product("/show.php?n=2")),
        (product("/kettle?size=1", canonical="/kettle"), product("/kettle?size=2", canonical="/kettle")),
        (product("/a", "Kettle", canonical="/all"), product("/b", "Toaster", canonical="/all")),
        (product("/red", sku="R", canonical="/k"), product("/blue", sku="B", canonical="/k")),
        (product("/a", "Kettle", sku="N/A"), product("/b", "Toaster", sku="N/A")),
        (product("/a", sku="K2"), product("/uk/a", sku="K2", currency="GBP")),
        (product("/a", sku="K2"), product("https://other.example/a", sku="K2")),
        (product("/a", sku="K2"), product("/b", sku="K2", condition="used")),
        (product("/a", sku="K2", seller="Ana"), product("/b", sku="K2", seller="Bo")),
        (product("/old", sku="K1"), product("/new", sku="K2", redirected_from="/old")),
        (listing({"/kettle?n=1": ("Kettle", "1"), "/kettle?n=2": ("Kettle", "2")}),),
    ],
)
def test_two_offers_stay_two(pages):
    assert [len(distinct(*pages)), len(distinct(*reversed(pages)))] == [2, 2]


SIZES = [variant("M", "20.00"), variant("L", "25.00", availability="OutOfStock")]
PAGES = [
    listing({"/c/shirt?t=1": ("Shirt", "20.00"), "/cap": ("Cap", "5.00")}),
    listing({"/shirt": ("Shirt", "20.00"), "/cap?utm_source=a": ("Cap", "5.00")}, "/sale"),
    product("/c/shirt?t=1", "Shirt", "20.00", canonical="/shirt", variants=SIZES),
    product("/shirt?variant=2", "Shirt", "25.00", canonical="/shirt", variants=SIZES),
]


@given(st.permutations(PAGES))
def test_pages_in_any_order_give_each_variant_once_and_a_record_only_without_its_page(pages):
    assert sorted((offer["name"], offer["price"], offer["listed"]) for offer in distinct(*pages)) == [
        ("Cap", "5.00", True),
        ("Shirt (L)", "25.00", False),
        ("Shirt (M)", "20.00", False),
    ]


def test_a_variant_takes_from_its_page_only_what_holds_for_it():
    page = product(
        "/shirt?_pos=1", "Shirt", "20.00", regular_price="22.00", brand="Orla", gtin="1", variants=SIZES
    )
    fields = ("url", "brand", "regular_price", "availability", "gtin", "options")
    assert [[offer[name] for name in fields] for offer in page_offers(page)] == [
        [f"{SHOP}/shirt", "Orla", "22.00", "InStock", None, {"size": "M"}],
        [f"{SHOP}/shirt", "Orla", None, "OutOfStock", None, {"size": "L"}],
    ]


def test_names_that_differ_only_in_their_vowel_signs_are_two_products():
    pages = [product(f"/p/{n}", name, canonical="/p/all") for n, name in enumerate(("माला", "मूली"))]
    assert len(distinct(*pages)) == 2
