import pytest

from caes_spiders import Profile
from caes_spiders.schema.errors import CaesError
from caes_spiders.spiders.arguments import read_arguments
from caes_spiders.spiders.url_lists import read_urls

A, B = "https://a.example/p?ids=1,2", "http://b.example/x"


@pytest.mark.parametrize(
    ("given", "field"),
    [
        ({}, "q"),
        ({"q": "x" * 501}, "q"),
        ({"q": "a", "engine": "bing"}, "engine"),
        ({"q": "a", "engine": "site"}, "site"),
        ({"q": "a", "site": "not a site"}, "site"),
        ({"q": "a", "site": "ftp://a.example"}, "site"),
        ({"q": "a", "max_results": "0"}, "max_results"),
        ({"q": "a", "max_pages": "many"}, "max_pages"),
        ({"q": "a", "render": "yes"}, "render"),
        ({"q": "a", "follow": "links"}, "follow"),
        ({"q": "a", "lang": "german"}, "lang"),
        ({"q": "a", "extractors": "prices"}, "extractors"),
        ({"urls": "missing.txt"}, "urls"),
        ({"urls": "http://a.example:port/"}, "urls"),
        ({"urls": A, "engine": "demo"}, "engine"),
        ({"q": "a", "max_result": "5"}, None),
    ],
)
def test_a_bad_argument_is_refused_by_name(given, field):
    with pytest.raises(CaesError) as refusal:
        read_arguments(given, {}, Profile())
    assert refusal.value.field == field


@pytest.mark.parametrize("follow", ["both", "next,records", "Records next"])
def test_following_is_always_bounded(follow):
    arguments = read_arguments({"q": "a", "follow": follow, "_job": "1"}, {}, Profile())
    assert (arguments.follow, arguments.max_pages) == (["next", "records"], 1020)


@pytest.mark.parametrize("value", [f"{A},{B}", f"{A} {B}", f" {A}, {B},", f"{A}\n{B}"])
def test_addresses_may_be_typed_in_a_row(value):
    assert read_urls(value) == [A, B]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize(
    "text",
    [
        f"{A}\n{B}",
        f"\r\n  {A}  \r\n\r\n{B}\r\n",
        f"{A}\r{B}\r",
        f"My shops\n# see https://c.example\nURL\n{A}\n{B} # cheap\n",
        f'name,url\nKettle,"{A}"\n"Pot, red",{B}\n,\n',
        f"URL;Name\n{A};Kettle\n{B};Pot\n;\n",
        f"{A}\tKettle\n{B}\tPot\n",
        f'"{A}"\n"{B}"\n',
        f"image|Link\nhttps://c.example/1.jpg|{A}\nhttps://c.example/2.jpg|{B}\n",
        f"a.example/p?ids=1,2\n{B}\n",
    ],
)
def test_a_file_as_people_save_it_gives_the_same_addresses(tmp_path, text, encoding):
    (tmp_path / "urls.txt").write_bytes(text.encode(encoding))
    assert read_urls(str(tmp_path / "urls.txt")) == [A, B]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "lists no URL"),
        (f"{A}\nkettle\n".encode(), "Line 2"),
        (f"ftp://a.example/\n{A}".encode(), "Line 1"),
        (f"{B},Kettle\n{B}2,Pot\n".encode(), "header row"),
        (b"PK\3\4\0\0\xff", "not UTF-8"),
    ],
)
def test_a_doubtful_file_is_refused_with_its_cause(tmp_path, content, cause):
    (tmp_path / "urls.txt").write_bytes(content)
    with pytest.raises(CaesError, match=cause):
        read_urls(str(tmp_path / "urls.txt"))
