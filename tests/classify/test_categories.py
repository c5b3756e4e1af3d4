import json
from importlib.resources import files

import numpy as np
import pytest

from caes_spiders import Profile, extract
from caes_spiders.classify.choice import choose_extractors
from caes_spiders.classify.structure import COUNTS, class_scores
from caes_spiders.demo.routes import answer
from caes_spiders.extraction.extractors import EXTRACTORS
from caes_spiders.scoring.model_files import ModelError, save_model
from tests.support import pages


def test_the_thesis_s_worked_example():
    counts = [0, 121, 0, 0, 27, 148, 0, 0, 83, 339, 152, 21, 124]
    weights = [(0.6, -0.5), (0.6, -0.5), (0.2, 0.2), (-0.2, 0), (-0.2, -0.8), (-1, -0.8), (0, -0.8), (-0.4, -0.6),
               (1, -0.8), (0, -0.6), (-0.2, 0.4), (0.8, -0.6), (0.6, 1)]  # fmt: skip
    assert class_scores(np.array(weights), np.array(counts)) == pytest.approx([63.0, -298.1], abs=0.05)


@pytest.mark.parametrize(
    ("html", "page_type"),
    [
        (pages.product(), "product"),
        (pages.product_list(range(1, 4)), "product_list"),
        (pages.product_list(range(1, 25)), "product_list"),
        (pages.review("Norvia Aster 5"), "review"),
        (pages.article(), "article"),
        (answer("kestrel.sample.test", "/product/quillon-wren-3-64-gb", {})[2], "product"),
        (answer("sykorka.sample.test", "/product/quillon-wren-3-64-gb", {})[2], "product"),
        (answer("sykorka.sample.test", "/search", {"slovo": "norvia"})[2], "product_list"),
    ],
    ids=lambda value: value if len(value) < 20 else "",
)
def test_the_type_is_told_with_no_address(html, page_type):
    result = extract(html)
    assert result.page_type == page_type
    assert sum(result.page_types.values()) == pytest.approx(1, abs=0.001)


@pytest.mark.parametrize(
    ("title", "topic"),
    [
        ("Orla front load washing machine", "washers_dryers"),
        ("Kabellose Kopfhörer von Orla", "audio"),
        ("Orla dry dog food", "pets"),
    ],
)
def test_a_product_has_its_topic(title, topic):
    assert extract(pages.product(title)).topic == topic


@pytest.mark.parametrize(
    ("title", "about", "topics"),
    [
        ("Lit double Orme", "Un lit en chêne massif avec son sommier à lattes.", ["home_garden"]),
        ("Orla Çamaşır Makinesi", "Sessiz motor ve hızlı program.", ["washers_dryers"]),
        ("Orla felt pens, set of 24", "Washable pens in bright colours with a fine tip.", [None]),
        ("Filzstifte Orla, 24 Stück", "Auswaschbare Stifte mit feiner Spitze.", [None]),
    ],
)
def test_a_topic_is_left_empty_rather_than_wrong(title, about, topics):
    assert extract(pages.product(title, about=about, specs={})).topic in topics


@pytest.mark.parametrize("gone", [range(0), range(1, 4), range(1, 12)])
@pytest.mark.parametrize(
    ("buy", "badge", "money"),
    [
        ("Add to basket", "Sold out", "€{}"),
        ("In den Warenkorb", "Ausverkauft", "{} €"),
        ("Sepete ekle", "Tükendi", "{} TL"),
    ],
)
def test_a_list_with_sold_out_cards_is_a_list(gone, buy, badge, money):
    cards = "".join(
        f'<li><a href="/p/{n}"><img src="/{n}.jpg"></a><h3><a href="/p/{n}">Vento Lamp L{n}</a></h3>'
        f"<span>{money.format(20 + n)}</span>{f'<span>{badge}</span>' if n in gone else f'<button>{buy}</button>'}</li>"
        for n in range(12)
    )
    result = extract(pages.framed("Lamps", f"<h1>Lamps</h1><ul>{cards}</ul>"), "https://shop.example/lamps")
    assert result.page_type == "product_list"
    assert [one["availability"] == "OutOfStock" for one in result.records] == [n in gone for n in range(12)]


def shell(title, data, kind="application/json"):
    script = f'<script id="__NEXT_DATA__" type="{kind}">{json.dumps(data)}</script>'
    return extract(f'<title>{title}</title><div id="root"></div>{script}', "https://shop.example/x")


def marked(name, price):
    offer = {
        "@type": "Offer",
        "price": price,
        "priceCurrency": "EUR",
        "availability": "https://schema.org/SoldOut",
    }
    return {"@type": "Product", "name": name, "url": f"/p/{price}", "offers": offer}


def test_a_product_that_is_only_in_data_makes_a_product_page():
    scripted = shell(
        "Oat Granola", {"props": {"pageProps": {"product": {"name": "Oat Granola", "price": 4.5}}}}
    )
    linked = shell("Oat Granola", marked("Oat Granola", "4.50"), "application/ld+json")
    assert [(one.page_type, one.product["price"]) for one in (scripted, linked)] == [("product", "4.50")] * 2


def test_a_list_that_is_only_in_data_gives_its_records():
    products = [
        {
            "title": f"Muesli {n}",
            "url": f"/p/{n}",
            "price": {"amount": n, "currencyCode": "EUR"},
            "inStock": False,
        }
        for n in range(1, 6)
    ]
    entries = [{"@type": "ListItem", "item": marked(f"Muesli {n}", n)} for n in range(1, 6)]
    for result in (
        shell("Breakfast", {"props": {"pageProps": {"products": products}}}),
        shell("Breakfast", {"@type": "ItemList", "itemListElement": entries}, "application/ld+json"),
    ):
        assert result.page_type == "product_list"
        fields = ("title", "url", "price", "currency", "availability")
        assert [[record[name] for name in fields] for record in result.records] == [
            [f"Muesli {n}", f"https://shop.example/p/{n}", str(n), "EUR", "OutOfStock"] for n in range(1, 6)
        ]


def test_offers_are_sought_where_a_shop_s_type_is_merely_possible():
    chosen = choose_extractors(
        list(EXTRACTORS), {"product": 0.9, "product_list": 0.05, "article": 0.05}, Profile()
    )
    assert {"product", "records"} <= set(chosen)
    assert "summary" not in chosen


def test_a_page_on_no_topic_has_none_until_the_user_adds_one():
    html = pages.article(
        "Keeping bees", "A beehive needs a queen, and the beekeeper must watch each hive for mites."
    )
    assert extract(pages.article()).topic is None
    assert (
        extract(html, profile=Profile(topics={"bees": ["bees", "beehive", "beekeeper", "hive"]})).topic
        == "bees"
    )


def test_two_plausible_types_both_get_their_extractors_but_contacts_wait_to_be_asked():
    chosen = choose_extractors(
        list(EXTRACTORS), {"product": 0.7, "product_list": 0.25, "article": 0.05}, Profile()
    )
    assert set(chosen) == {"product", "attributes", "differential", "media", "records"}


def test_a_damaged_or_mismatched_model_gets_a_clear_error(tmp_path):
    (tmp_path / "layout.npz").write_bytes(
        files("caes_spiders.models").joinpath("layout.npz").read_bytes()[:300]
    )
    with pytest.raises(ModelError, match="is damaged"):
        extract(pages.article(), profile=Profile(models=tmp_path))
    save_model("layout", COUNTS, tmp_path, {"format": 2})
    with pytest.raises(ModelError, match="format 2"):
        extract(pages.article(), profile=Profile(models=tmp_path))


@pytest.mark.parametrize("name", ["layout", "page_type", "records", "next_page", "content_second_pass"])
def test_a_user_s_model_for_other_features_gives_way_to_the_shipped_one(name, tmp_path, caplog):
    save_model(name, ("any", "count"), tmp_path, {"weights": np.zeros(2)})
    html, url = pages.product_list(range(1, 7)), "https://shop.example/kettles"
    html = html.replace("</main>", '<a rel="next" href="?page=2">Next</a></main>')
    for _ in range(2):
        assert extract(html, url, profile=Profile(models=tmp_path)) == extract(html, url)
    assert caplog.text.count(f"{name}.npz was fitted for other features") == 1
    assert (tmp_path / f"{name}.npz").exists()


@pytest.mark.parametrize("above", ["<div>Basket</div><div>€0.00</div>", "<div>€5.00</div><div>€90.00</div>"])
def test_a_basket_s_sum_or_a_filter_s_limits_do_not_make_a_list_a_product(above):
    cards = "".join(
        f'<li><img src="/{n}.jpg"><h3><a href="/p/{n}">Muesli with {n} nuts</a></h3><b>€{n}.50</b></li>'
        for n in range(5, 17)
    )
    page = pages.framed("Breakfast", f"<h1>Breakfast</h1>{above}<ul>{cards}</ul>")
    assert extract(page, "https://shop.example/breakfast").page_type == "product_list"


def test_a_question_with_no_answer_yet_is_a_thread():
    post = '<div class="post"><a href="/u/ina">ina</a> <p>Has anyone tried citric acid? I wonder if it hurts the seal.</p></div>'
    page = pages.framed("Descaling a kettle", f"<h1>Descaling a kettle</h1>{post}")
    assert extract(page, "https://talk.example/comments/9x2/descaling_a_kettle/").page_type == "forum"
