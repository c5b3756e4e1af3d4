"""With `exact`, a group is one item: another colour, size or edition is another group."""

from itertools import permutations

import pytest

from caes_spiders import match_offers

ITEMS = {
    "colours": [
        [
            "Norvia Aster 5 128 GB Black",
            "Norvia Aster 5 128GB schwarz",
            "Aster 5 128GB Smartphone, Black, Norvia",
        ],
        ["Norvia Aster 5 128 GB Blue", "Norvia Aster 5 128GB blau"],
        ["Norvia Aster 5 256 GB Black"],
        ["Norvia Aster 5 Pro 128 GB Black"],
        ["Case for Norvia Aster 5, Black"],
    ],
    "shoes": [
        ["Tarn Fell Runner 3 - Black/White - UK 9", "Tarn Fell Runner 3 Laufschuhe schwarz/weiß UK 9"],
        ["Tarn Fell Runner 3 - Black/White - UK 10"],
        ["Tarn Fell Runner 3 - Black/Red - UK 9"],
        ["Tarn Fell Runner 4 - Black/White - UK 9"],
    ],
    "shades": [["Orla Mug Light Blue", "Orla Mug, light blue"], ["Orla Mug Dark Blue"]],
    "packs": [
        ["Brenna Cola 330 ml", "Brenna Cola 0,33 l"],
        ["Brenna Cola 6 x 330 ml"],
        ["Brenna Cola Zero 330 ml"],
    ],
}


def grouped(names, **options):
    offers = [{"name": name, "site": f"shop{place}.example"} for place, name in enumerate(names)]
    return sorted(sorted(names[index] for index in group) for group in match_offers(offers, **options))


@pytest.mark.parametrize("case", ITEMS)
def test_each_item_is_one_group(case):
    names = [name for item in ITEMS[case] for name in item]
    assert grouped(names, exact=True) == sorted(map(sorted, ITEMS[case]))


def test_a_name_with_no_colour_bridges_no_two_items():
    names = ["Orla Kettle K2000", "Orla Kettle K2000 black", "Orla Kettle K2000 red"]
    assert (len(grouped(names)), len(grouped(names, exact=True))) == (1, 3)


def test_two_gtins_are_two_items_and_one_is_one():
    first, second = ({"name": "Orla Kettle K2", "gtin": gtin} for gtin in ("2000000000015", "2000000000022"))
    assert match_offers([first, second, first | {"name": "Kanvica"}], exact=True) == [[0, 2], [1]]


@pytest.mark.parametrize("exact", [False, True])
def test_the_brand_may_stand_anywhere_and_a_further_shop_parts_no_match(exact):
    names = [
        "Hario V60 Filter Papers 100 Pack",
        "V60 Filter Papers 100 Pack, Hario",
        "Hario V60 Coffee Filter Papers, 100 pcs",
    ]
    for count in (2, 3):
        for some in permutations(names, count):
            assert len(grouped(some, exact=exact)) == 1, some


@pytest.mark.parametrize("exact", [False, True])
def test_two_kinds_of_accessory_for_one_product_stay_apart(exact):
    names = ["Orla K2000 Replacement Filter", "Orla K2000 Replacement Lid", "Filters for Orla K2000"]
    assert grouped(names, exact=exact) == [[names[2], names[0]], [names[1]]]
