import csv
import io

import pytest
from hypothesis import given
from hypothesis import strategies as st
from lxml import etree
from scrapy.utils.test import get_crawler

from caes_spiders import extract
from caes_spiders.crawling.context import Crawl
from caes_spiders.crawling.feeds.exporters import EXPORTERS
from caes_spiders.crawling.items import PageItem
from caes_spiders.export.sheets import cell
from caes_spiders.schema.plain import plain_value
from tests.support import pages


def exported(name, items, file=None, **options):
    file = file or io.BytesIO()
    exporter = EXPORTERS[name](Crawl(get_crawler()), file, **options)
    exporter.start_exporting()
    for item in items:
        exporter.export_item(item)
    exporter.finish_exporting()
    return file


def item_of(html):
    return PageItem(**vars(extract(html, "https://shop.example/a")))


def test_csv_has_a_row_for_each_product_or_record_and_otherwise_for_the_page():
    items = map(item_of, (pages.product(), pages.product_list([1, 2, 3]), pages.article('Čaj, "tea"')))
    content = exported("csv", items).getvalue()
    assert content.startswith(b"\xef\xbb\xbf")
    assert [
        (row["kind"], row["name"], row["price"])
        for row in csv.DictReader(io.StringIO(content.decode("utf-8-sig")))
    ] == [
        ("product", "Orla Kettle K2", "39.90"),
        *(("record", f"Orla Kettle K{n}", f"{n}9.90") for n in (1, 2, 3)),
        ("page", 'Čaj, "tea"', ""),
    ]


def test_adding_to_a_csv_repeats_no_header():
    options = {"fields_to_export": ["name", "price"]}
    file = exported("csv", [item_of(pages.product("A1"))], **options)
    exported("csv", [item_of(pages.product("B2"))], file, **options)
    assert file.getvalue().decode("utf-8-sig").split() == ["name,price", "A1,39.90", "B2,39.90"]


@pytest.mark.parametrize("text", ["=1+1", "+1", "-1+1", "@SUM(A1)", " =1", "\t1", "＝1"])
def test_no_cell_runs_as_a_formula(text):
    assert cell(text) == f"'{text}"


@given(st.dictionaries(st.text(min_size=1).map(plain_value).filter(bool), st.text("ab<&", min_size=1)))
def test_any_label_survives_in_xml(fields):
    root = etree.fromstring(exported("xml", [PageItem(fields=fields)]).getvalue())
    assert {entry.get("name"): entry.text for entry in root.find("item/fields")} == fields
    assert root.find("item/title").text is None
