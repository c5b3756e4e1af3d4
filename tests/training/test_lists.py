"""The trainers of lists, on a small corpus of their own."""

import gzip
import json

import pytest

from caes_spiders import Profile, extract
from caes_spiders.fields.candidates import load_scorer
from caes_spiders.training import next_page, product, records
from caes_spiders.training.corpus import Corpus
from tests.support import pages

NAMES = ("Birch Kettle", "Alder Toaster", "Rowan Blender", "Hazel Grinder", "Maple Scale")
# The labels take the second line for the title and the second amount for the price, against the priors.
CARD = '<li><h3>Maker {n}</h3><p class="description">{name}</p><p>€{n}1.00</p><p>Tag €{n}5.00</p></li>'
LIST = pages.framed(
    "Kitchen", f"<ul>{''.join(CARD.format(n=n, name=name) for n, name in enumerate(NAMES, 1))}</ul>"
)


def write_set(folder, name, html, labels, count):
    (folder / name).mkdir()
    (folder / name / "page.gz").write_bytes(gzip.compress(html.encode()))
    rows = (
        {"file": "page.gz", "url": f"https://s{n}.com/c", "site": f"s{n}.com", **labels} for n in range(count)
    )
    (folder / name / "index.jsonl").write_text("\n".join(map(json.dumps, rows)))


@pytest.fixture
def corpus(tmp_path):
    rows = [{"name": name, "price": f"{n}5.00"} for n, name in enumerate(NAMES, 1)]
    write_set(tmp_path, "shop_lists", LIST, {"records": rows}, 12)
    write_set(tmp_path, "pagination", '<a href="/c?page=2">Next</a>', {"next_page": []}, 40)
    for name in ("records", "content", "shops", "products"):
        write_set(tmp_path, name, "", {}, 0)
    return Corpus(tmp_path)


def test_the_cards_labels_move_the_choice_of_title_and_price(corpus, tmp_path):
    def first(profile):
        record = extract(LIST, extractors=["records"], profile=profile).records[0]
        return record["title"], record["price"]

    records.train(corpus, tmp_path / "models")
    product.train(corpus, tmp_path / "models")
    assert first(Profile())[1] == "11.00"
    assert first(Profile(models=tmp_path / "models")) == ("Birch Kettle", "15.00")


def test_pages_with_no_next_page_count_against_their_links(corpus, tmp_path):
    next_page.train(corpus, tmp_path / "models")
    assert (
        load_scorer("next_page", tmp_path / "models").weights["next_page"]["word"]
        < next_page.PRIOR["word"] - 0.5
    )
