"""What is a next page, and what only looks like one."""

import pytest

from caes_spiders import extract
from tests.support import pages

SITE = "https://blog.example"


def next_page(path, links):
    return extract(pages.article().replace("</main>", f"{links}</main>"), path and SITE + path).next_page


@pytest.mark.parametrize(
    ("path", "links"),
    [
        ("/2025/04/the-weir/", '<a rel="next" href="/2025/04/new-bus/">Next post: A new bus</a>'),
        ("/2025/04/the-weir/", '<div class="nav-next"><a rel="next" href="/2025/04/new-bus/">Next</a></div>'),
        ("/blog/le-barrage", '<a class="next" href="/blog/un-bus">Article suivant »</a>'),
        ("/archives/1204", '<a rel="next" href="/archives/1210">次の記事</a>'),
        ("/?p=1204", '<nav class="post-navigation"><a rel="next" href="/?p=1205">Nächster Beitrag</a></nav>'),
        ("/news/the-weir", '<link rel="next" href="/news/new-bus">'),
        ("/p/birch-kettle", '<a class="product-next" href="/p/alder-toaster">›</a>'),
        ("/threads/weir.41/", '<a href="/members/nextdoor.7/">nextdoor</a>'),
        ("/news/the-weir", '<a href="/category/next-generation/">Next generation</a>'),
        (None, f'<div class="nav-next"><a rel="next" href="{SITE}/2025/new-bus/">Next post</a></div>'),
    ],
)
def test_another_post_a_profile_or_a_category_is_no_next_page(path, links):
    assert next_page(path, links) is None


@pytest.mark.parametrize(
    ("path", "following", "label"),
    [
        ("/2025/04/the-weir/", "/2025/04/the-weir/2/", "Next"),
        ("/", "/page/2/", "Older posts"),
        ("/threads/weir.41/", "/threads/weir.41/page-2", "Weiter"),
        ("/viewtopic.php?t=4100&start=100", "/viewtopic.php?t=4100&start=120", "Next"),
        ("/category/news/", "/category/news/?after=t3_9f2", "Next ›"),
    ],
)
def test_the_same_post_thread_or_list_goes_on(path, following, label):
    links = f'<a href="{following}">{label}</a><a rel="next" href="/2025/05/new-bus/">Next post</a>'
    assert next_page(path, links) == SITE + following


def test_a_class_that_both_directions_share_says_nothing():
    links = '<a class="prevnext" href="/list?p=1">‹</a><a class="prevnext" href="/list?p=3">›</a>'
    assert next_page("/list?p=2", links) == f"{SITE}/list?p=3"


@pytest.mark.parametrize("url", ["/games", "games?page=1", "//blog.example/games"])
def test_a_page_whose_own_url_is_relative_still_has_a_next_page(url):
    html = pages.article().replace("</main>", f'<a rel="next" href="{SITE}/games?page=2">Next</a></main>')
    assert extract(html, url).next_page == f"{SITE}/games?page=2"


@pytest.mark.parametrize(
    ("older", "newer"),
    [
        ("Older posts", "Newer posts"),
        ("« Older Entries", "Newer Entries »"),
        ("← Ältere Beiträge", "Neuere →"),
    ],
)
def test_a_blog_goes_on_to_older_posts_though_its_theme_calls_them_previous(older, newer):
    links = (
        f'<div class="nav-previous"><a rel="prev" href="/page/4/">{older}</a></div>'
        f'<div class="nav-next"><a rel="next" href="/page/2/">{newer}</a></div>'
    )
    assert next_page("/page/3/", links) == f"{SITE}/page/4/"
