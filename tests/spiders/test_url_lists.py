import csv
import io
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from caes_spiders.schema.errors import CaesError
from caes_spiders.spiders.url_lists import read_urls, urls_in

CASES = Path(__file__).parents[1] / "cases/url_lists"
ONE, TWO = "https://shop.example/p/1", "https://shop.example/p/2"
NESTED = "https://shop.example/go?to=a,http://b.example/x"


@pytest.mark.parametrize(
    ("name", "addresses"),
    [
        ("image-column.csv", [ONE, TWO]),
        ("shop-column.csv", [ONE, TWO]),
        ("postal-address.csv", [ONE]),
        ("space-in-path.txt", [ONE, "https://shop.example/p/my%20phone.html"]),
    ],
)
def test_a_saved_table_gives_its_pages_and_nothing_else(name, addresses):
    assert read_urls(str(CASES / name)) == addresses


@pytest.mark.parametrize(
    "text",
    [
        f"{ONE},{ONE}.jpg\n{TWO},{TWO}.PNG?w=9\n",
        f"Bild;Seite\nhttps://cdn.example/1;{ONE}\nhttps://cdn.example/2;{TWO}\n",
        f"Shop URL,Page\nhttps://north.example/,{ONE}\nwww.south.example,{TWO}\n",
        f"north.com\t{ONE}\nsouth.com\t{TWO}\n",
        f"URL,Link\nnorth.com,{ONE}\nsouth.com,{TWO}\n",
        f"Adresse;Webseite\nHauptstr. 1;{ONE}\n;\nRing 2;{TWO}\n",
        f'name,url,manual\n"Kettle\nred",{ONE},{ONE}/manual\nMonitor 27",{TWO},\n',
        f"{ONE} Kettle\n{TWO} - the red one\n",
        f"{ONE},{TWO}\n",
        f"{ONE}, {TWO}\n",
        f'url\n"{ONE}\n{TWO}"\n',
    ],
)
def test_other_columns_and_remarks_are_passed_over(text):
    assert urls_in(text, "urls.csv") == [ONE, TWO]


@pytest.mark.parametrize(
    ("text", "line"),
    [
        ((CASES / "stray-quote.csv").read_text(), 3),
        (f'url;name\n{ONE};"55 inch\n{TWO};Phone\n', 2),
        (f'name,url\nTV,{ONE}\n"55 inch,{TWO}\n', 3),
        (f"{ONE}\nhttps://shop.example/p/my phone\n", 2),
    ],
)
def test_a_stray_quote_or_a_doubtful_space_is_refused_by_its_line(text, line):
    with pytest.raises(CaesError, match=f"Line {line} of urls.csv"):
        urls_in(text, "urls.csv")


def test_an_address_may_hold_another():
    assert urls_in(f"{NESTED}\n", "a") == read_urls([NESTED]) == [NESTED]
    assert urls_in(f"{ONE}\n{NESTED}\n", "a") == [ONE, NESTED]
    assert urls_in(f'name,url\nA,"{NESTED}"\n', "a") == [NESTED]
    compared = f"https://shop.example/compare?u={ONE},{TWO}"
    assert read_urls(f"{ONE},{compared} {TWO}") == [ONE, compared, TWO]


@given(
    st.lists(st.tuples(st.text('ab ,;"|', max_size=8), st.from_regex(r"[a-z0-9]{1,4}(,[a-z])?", fullmatch=True)), min_size=1),
    st.sampled_from(",;\t"),
)  # fmt: skip
def test_any_table_that_a_spreadsheet_writes_gives_its_addresses(rows, separator):
    file = io.StringIO()
    table = [(name, f"{ONE}/{path}", f"{ONE}/{path}.jpg") for name, path in rows]
    csv.writer(file, delimiter=separator, lineterminator="\n").writerows([("Name", "Page", "Photo"), *table])
    assert urls_in(file.getvalue(), "a") == [page for _, page, _ in table]
