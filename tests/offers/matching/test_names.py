import pytest

from caes_spiders.offers.matching.product_names import Traits, read_name


@pytest.mark.parametrize(
    ("name", "quantities"),
    [
        ("Beans 0,25 kg", {"mass": (250,)}),
        ("Beans 1.000 g", {"mass": (1000,)}),
        ("Cola 6x33cl", {"count": (6,), "volume": (330,)}),
        ("Cola 330 ml x 6", {"count": (6,), "volume": (330,)}),
        ("Socken 3er-Pack Gr. 42", {"count": (3,), "size": ("42",)}),
        ("Screws 4 x 40 mm, box of 200", {"length": (4, 40), "count": (200,)}),
        ("Phone 5G 8/256GB", {"memory": (8,), "storage": (256,)}),
        ("Laptop 16GB 1TB", {"memory": (16,), "storage": (1000,)}),
        ("Jeans 32W 34L", {"size": ("32x34",)}),
        ("Shirt (L)", {"size": ("l",)}),
        ("2 in 1 mop", {}),
    ],
)
def test_quantities_are_read_in_common_units(name, quantities):
    assert read_name(name).quantities == quantities


@pytest.mark.parametrize(
    ("name", "traits"),
    [
        ("Aster 5 Space Gray (AT&T), Renewed", Traits("space grey", "at&t", "refurbished")),
        ("Aster 5 čierny ohne Simlock", Traits("black", "unlocked", None)),
        ("Aster 5, like new", Traits(None, None, "used")),
        ("Green tea", Traits()),
    ],
)
def test_colour_carrier_and_condition_are_told_from_the_name(name, traits):
    assert read_name(name).traits == traits
