import json
from urllib.parse import parse_qsl, urlsplit

import pytest

from caes_spiders.crawling.engines import brave, ddgs, searxng, serper
from caes_spiders.crawling.engines.asking import Search

SETTINGS = {"CAES_BRAVE_KEY": "a", "CAES_SERPER_KEY": "b", "CAES_SEARXNG_URL": "http://searx.example"}


def asked(lang, country):
    return Search("kettle", lang=lang, country=country, settings=SETTINGS)


def unhonoured(search):
    return {note.split("`")[1] for note in search.notes}


@pytest.mark.parametrize(
    ("lang", "country", "region", "lost"),
    [
        (None, None, "us-en", set()),
        ("de", None, "de-de", set()),
        (None, "at", "at-de", set()),
        (None, "gb", "uk-en", set()),
        ("pt-br", None, "br-pt", set()),
        ("fr", "ch", "ch-fr", set()),
        ("ja", None, "jp-jp", set()),
        ("zh-tw", None, "tw-tzh", set()),
        ("uk", "ua", "ua-uk", set()),
        ("en", "de", "de-de", {"lang"}),
        ("de", "li", "de-de", {"country"}),
        ("sw", "ke", "us-en", {"lang", "country"}),
    ],
)
def test_ddgs_gets_one_of_its_regions(lang, country, region, lost):
    search = asked(lang, country)
    assert (ddgs.region_for(search), unhonoured(search)) == (region, lost)


@pytest.mark.parametrize(
    ("lang", "country", "fields", "lost"),
    [
        ("ja", "jp", ("jp", "JP"), set()),
        ("zh", None, ("zh-hans", None), set()),
        ("zh", "tw", ("zh-hant", "TW"), set()),
        ("pt", None, ("pt-br", None), set()),
        ("pt", "pt", ("pt-pt", "PT"), set()),
        ("no", None, ("nb", None), set()),
        ("de-at", None, ("de", "AT"), set()),
        (None, "uk", (None, "GB"), set()),
        ("cs", "cz", ("cs", "ALL"), {"country"}),
        ("sw", None, (None, None), {"lang"}),
    ],
)
def test_brave_gets_only_what_it_knows(lang, country, fields, lost):
    search = asked(lang, country)
    sent = dict(parse_qsl(urlsplit(brave.call_for(search, 0).url).query))
    assert ((sent.get("search_lang"), sent.get("country")), unhonoured(search)) == (fields, lost)


@pytest.mark.parametrize(
    ("lang", "country", "tag"),
    [("pt-br", "br", "pt-BR"), ("pt-br", None, "pt-BR"), (None, "at", "de-AT"), ("no", None, "nb"), ("zh-hant", None, "zh-TW"), (None, None, None)],
)  # fmt: skip
def test_searxng_gets_one_tag_and_the_header_that_its_limiter_wants(lang, country, tag):
    call = searxng.call_for(asked(lang, country), 1)
    assert (dict(parse_qsl(urlsplit(call.url).query)).get("language"), call.headers["Accept-Language"]) == (
        tag,
        tag or "en",
    )


@pytest.mark.parametrize(
    ("lang", "country", "fields"),
    [("zh", None, ("zh-cn", None)), ("pt-br", None, ("pt-br", "br")), ("en-gb", "uk", ("en", "gb"))],
)
def test_serper_gets_google_s_codes(lang, country, fields):
    sent = json.loads(serper.call_for(asked(lang, country), 1).body)
    assert (sent.get("hl"), sent.get("gl")) == fields
