"""Summary, review, media and contacts."""

from caes_spiders import extract
from tests.support import pages

URL = "https://news.example/story"


def test_the_summary_is_whole_sentences_in_order_that_bear_on_the_query():
    rare = "A pair of otters has moved in under the northern arch."
    filler = [
        f"The committee discussed the {subject} of the bridge at its meeting."
        for subject in ("cost", "paint", "lamps")
    ]
    html = pages.article(
        "The bridge must wait", *filler, "Dr. Weir of the council said that work would start in May.", rare
    )
    result = extract(html, URL, "otters")
    assert rare in result.summary
    assert sum(sentence in result.summary for sentence in filler) <= 1
    places = [result.text.index(sentence) for sentence in result.summary.split(". ")]
    assert places == sorted(places)


def test_a_review_gives_its_subject_rating_points_and_verdict():
    assert extract(pages.review("Norvia Aster 5", 8.5), URL).review == {
        "subject": "Norvia Aster 5",
        "rating": 8.5,
        "best_rating": 10,
        "pros": ["Long battery life"],
        "cons": ["Heavy"],
        "verdict": "It is the one to buy if you travel a lot.",
    }


def test_media_are_the_content_s_own_with_lazy_pictures_and_no_trackers():
    media = """<img src="data:image/gif;base64,R0" data-src="/bridge.jpg"><img src="/pixel.gif" width="1" height="1">
    <img src="/icons/share.png" width="16"><video><source src="/opening.mp4"></video>"""
    result = extract(
        pages.article().replace("</p>", f"</p>{media}", 1).replace("<nav>", '<img src="/logo.png"><nav>'), URL
    )
    assert (result.images, result.videos) == (
        ["https://news.example/bridge.jpg"],
        ["https://news.example/opening.mp4"],
    )


def test_contacts_are_valid_and_an_article_gives_them_only_when_asked():
    html = pages.article(
        "A late parcel", "Write to desk@news.example or call +44 20 7946 0958. Order 2026-0001-4432."
    )
    assert extract(html, URL).contacts == []
    assert extract(html, URL, extractors=["contacts"]).contacts == ["desk@news.example", "+442079460958"]
