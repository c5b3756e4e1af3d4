import pytest

from caes_spiders import extract_site
from tests.support import pages
from tests.support.commands import crawl

TITLE = "The bridge must wait"
PARTS = [
    [f"On day {day} of week {week} the divers found that the river had washed more gravel from under the piers." for day in range(3)]
    for week in (1, 2, 3)
]  # fmt: skip
BODY = "\n".join(line for part in PARTS for line in part)


def part(number, link="/story?page={}", title=TITLE, lines=None):
    heading = title + f" (page {number})" * (number > 1)
    body = "".join(f"<p>{line}</p>" for line in lines or PARTS[number - 1])
    pager = f'<nav class="pagination"><a rel="next" href="{link.format(number + 1)}">Next page</a></nav>'
    byline = '<p class="byline">By Ann Lee, 4 March 2026</p>'
    return pages.framed(
        heading, f"<article><h1>{heading}</h1>{byline}<div>{body}</div>{pager * (number < 3)}</article>"
    )


@pytest.mark.parametrize("link", ["/story?page={}", "/story/{}/"])
def test_the_first_page_s_result_holds_the_whole_article(link):
    urls = [f"https://news.example{path}" for path in ("/story", link.format(2), link.format(3))]
    first, second, _ = extract_site((part(number, link), url) for number, url in enumerate(urls, 1))
    assert (first.article["body"], first.title, first.next_page) == (BODY, TITLE, None)
    assert second.article["body"] == "\n".join(PARTS[1])


@pytest.mark.parametrize("second", [part(2, title="Ferry fares rise again"), part(2, lines=PARTS[0])])
def test_another_story_or_the_same_text_is_not_joined(second):
    results = extract_site(
        [(part(1), "https://news.example/story"), (second, "https://news.example/story?page=2")]
    )
    assert results[0].article["body"] == "\n".join(PARTS[0])


def test_a_crawl_fetches_an_article_s_later_pages(serve):
    site = serve({"/story": part(1), "/story?page=2": part(2), "/story?page=3": part(3)})
    (item,) = crawl(urls=f"{site.url}/story").items
    assert (item["article"]["body"], item["next_page"]) == (BODY, None)
