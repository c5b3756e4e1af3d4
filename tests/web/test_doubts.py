"""Settling the values that CaES is unsure of."""

from contextlib import closing

import lxml.html
from playwright.sync_api import expect

from caes_spiders.store.database import Database
from tests.support.products import BUY, product_page
from tests.support.stored import store_run

TWO_PRICES = product_page("<p>Small €29.90</p><p>Large €34.50</p>" + BUY)


def store_shops(count):
    with closing(Database()) as database:
        store_run(database, {f"https://shop{n}.example/p/1": TWO_PRICES for n in range(count)})


def test_one_click_corrects_or_confirms_a_value_and_one_takes_it_back(phone):
    store_shops(1)
    tab = phone
    price, question = tab.locator("[data-extractor=product] .money"), tab.locator("#teach h3")
    tab.goto("/runs/1")
    tab.get_by_role("link", name="price 29.90?").click()
    expect(question).to_have_text("Is this right: price 29.90?")
    tab.frame_locator("#preview").get_by_text("€34.50").click()
    expect(price).to_have_text("34.50 EUR")
    tab.get_by_role("button", name="Take back price").press("Enter")
    expect(question).to_have_text("Is this right: price 29.90?")
    tab.wait_for_load_state()
    tab.get_by_role("button", name="Yes").press("Enter")
    expect(tab.locator(".taught")).to_contain_text("price: 29.90")
    tab.get_by_role("link", name="Back to the offers to check").click()
    expect(tab.locator("#offers .money")).to_have_text("29.90 EUR")
    expect(tab.get_by_role("link", name="price 29.90?")).to_have_count(0)


def test_every_doubtful_offer_of_a_run_can_be_reached(client):
    store_shops(7)
    first = lxml.html.fromstring(client.get("/runs/1").text)
    second = lxml.html.fromstring(client.get("/runs/1" + first.xpath("//a[@id='doubts-next']/@href")[0]).text)
    sites = [site for page in (first, second) for site in page.xpath("//*[@id='doubts']//td/span/text()")]
    assert sorted(sites) == [f"shop{n}.example" for n in range(7)]
