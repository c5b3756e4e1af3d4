import json

import pytest

from caes_spiders import Profile, extract
from caes_spiders.fields.entities.gazetteer import gazetteer_of
from caes_spiders.schema.taught import KnownEntity
from tests.support import pages

KNOWN = (
    KnownEntity("Orla GmbH", "brand"),
    KnownEntity("Next", "brand"),
    KnownEntity("Mara Lind", "person"),
    KnownEntity("York", "place"),
    KnownEntity("山田商店", "organisation"),
    KnownEntity("Harbour Trust", "organisation", ("the Trust", "HT"), is_own=True),
)


def entities(html, **options):
    return {
        one["name"]: (one["type"], one["count"]) for one in extract(html, profile=Profile(**options)).entities
    }


def test_what_the_markup_names_is_spotted_with_its_aliases():
    markup = {
        "@type": "NewsArticle",
        "author": [{"@type": "Person", "name": "Ines Okafor"}, {"@type": "Person", "name": "Editorial Team"}],
        "about": [
            {"@type": "Person", "name": "Mara Lind"},
            {"@type": "Corporation", "name": "Northern Bridge Works Ltd.", "alternateName": "NBW"},
            {"@type": "City", "name": "Tromsø"},
            {"@type": "City", "name": "Bergen"},
        ],
    }
    text = "Mara Lind of Northern Bridge Works spoke in Tromsø. Lind said that NBW is ready, and so did Peter Lind."
    html = pages.article("The bridge", text).replace(
        "</head>", f'<script type="application/ld+json">{json.dumps(markup)}</script></head>'
    )
    assert entities(html) == {
        "Mara Lind": ("person", 2),
        "Northern Bridge Works Ltd.": ("organisation", 2),
        "Tromsø": ("place", 1),
        "Ines Okafor": ("person", 1),
    }


def test_a_product_page_mentions_its_product_and_its_brand():
    found = entities(
        pages.product(about="Orlaware is made to last.", brand="Orla"), terms={"orla": ["orlaware"]}
    )
    assert {name: kind for name, (kind, _) in found.items()} == {"Orla": "brand", "Orla Kettle K2": "product"}
    assert found["Orla"][1] == found["Orla Kettle K2"][1] + 1


@pytest.mark.parametrize(
    ("text", "found"),
    [
        ("We tried an Orla Kettle, as ORLA asked us to.", {"Orla GmbH": ("brand", 2)}),
        ("They flew to Orlando, and then to New York.", {}),
        ("Next we went to York.", {"York": ("place", 1)}),
        ("It says Next on the button for the next page.", {}),
        ("Ms Lind was not there.", {}),
        ("HT runs it, for the Trust owns the quay.", {"Harbour Trust": ("organisation", 2)}),
        ("昨日山田商店で買いました。", {"山田商店": ("organisation", 1)}),
    ],
)
def test_known_names_are_told_from_ordinary_words(text, found):
    assert entities(pages.article("The bridge", text), gazetteer=gazetteer_of(KNOWN)) == found
