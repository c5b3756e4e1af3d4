import pytest

from caes_spiders.schema.errors import CaesError
from caes_spiders.settings.configuration import read_configuration
from tests.support import pages
from tests.support.commands import caes_json


def test_a_crawl_s_own_settings_come_before_the_environment_s(monkeypatch):
    monkeypatch.setenv("CAES_LEASE", "5")
    monkeypatch.setenv("CAES_NOISE", "links")
    monkeypatch.setenv("CAES_ALLOW_PRIVATE_HOSTS", "")
    read = read_configuration({"CAES_LEASE": "7"})
    assert (read.lease, read.noise, read.allow_private_hosts) == (7, "links", False)


@pytest.mark.parametrize(
    ("name", "value", "message"),
    [
        ("CAES_RECORD", "maybe", "CAES_RECORD is 1 or 0, not 'maybe'."),
        ("CAES_LEASE", "0", "CAES_LEASE is a number from 1 up, not '0'."),
        ("CAES_DEPTH_THRESHOLD", "deep", "CAES_DEPTH_THRESHOLD is a whole number, not 'deep'."),
        ("CAES_EXTRACTORS", "a.b", """CAES_EXTRACTORS is JSON like {"name": "module.function"}, not 'a.b'."""),
        ("CAES_BRAVE_KEY", "sécret", "CAES_BRAVE_KEY holds characters that no key has. Copy it again."),
        ("CAES_SEARXNG_URL", "ann:secret@host", "CAES_SEARXNG_URL is a URL that begins with http:// or https://."),
    ],
)  # fmt: skip
def test_a_wrong_setting_is_named_and_a_secret_is_not_repeated(monkeypatch, name, value, message):
    monkeypatch.setenv(name, value)
    with pytest.raises(CaesError) as refusal:
        read_configuration()
    assert str(refusal.value) == message


def title_length(page, result):
    return len(result.title)


def test_extracting_a_file_goes_by_the_settings_and_makes_no_database(tmp_path, monkeypatch, data_folder):
    (saved := tmp_path / "page.html").write_text(pages.article("Kettles"), encoding="utf-8")
    by_model = caes_json("extract", saved)
    monkeypatch.setenv("CAES_EXTRACTORS", '{"length": "tests.settings.test_configuration.title_length"}')
    monkeypatch.setenv("CAES_NOISE", "links")
    configured = caes_json("extract", saved, "--extractors", "length")
    assert configured["extras"] == {"length": 7}
    assert configured["text"] != by_model["text"]
    assert not data_folder.exists()
