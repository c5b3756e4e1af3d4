import pytest

from caes_spiders import extract
from tests.support import pages

POSTS = (
    ("marta_k", "2025-03-04", "My kettle switches itself off long before the water boils. Has anybody seen this, and what did you do?"),
    ("Old Tom", "2025-03-05", "That is nearly always scale on the sensor. Fill it with water and vinegar, and leave it for a night."),
    ("marta_k", "2025-03-06", "Thanks, I tried it and it boils again. I had no idea that the water here was so hard."),
)  # fmt: skip
THREADS = {
    "XenForo": '<article class="message" data-author="{0}"><div class="message-user"><h4><a class="username" href="/members/1/">{0}</a></h4><dl><dt><i class="icon"></i></dt><dd>Jan 9, 2011</dd></dl></div><div><header><time datetime="{1}T10:00">Tuesday</time></header><div class="message-content"><div class="bbWrapper">{2}</div></div><aside class="message-signature"><div class="bbWrapper">Tea is life, and life is tea.</div></aside><footer><a href="/r">Reply</a></footer></div></article>',
    "phpBB": '<div class="post bg1"><dl class="postprofile"><dt><a class="username" href="./memberlist.php?u=1">{0}</a></dt><dd><strong>Joined:</strong> Mon Jan 09, 2012</dd></dl><div class="postbody"><h3><a href="#p1">Re: Kettle</a></h3><p class="author">by <a class="username" href="./memberlist.php?u=1">{0}</a> » {1} 10:00</p><div class="content">{2}</div><div class="signature">Tea is life</div></div><a href="#top">Top</a></div>',
    "Discourse": '<div class="topic-body crawler-post"><div class="crawler-post-meta"><span class="creator" itemprop="author"><a href="/u/x"><span itemprop="name">{0}</span></a></span> <time datetime="{1}T10:00:00Z">March</time></div><div class="post" itemprop="text"><p>{2}</p></div><div><span class="post-likes">2 Likes</span></div></div>',
    "a table": '<table class="tborder"><tr><td class="thead">{1}, 10:00</td></tr><tr><td><a class="bigusername" href="member.php?u=1">{0}</a><div>Posts: 46</div></td><td><div id="post_message_1">{2}</div></td></tr><tr><td><a href="/q">Quote</a></td></tr></table>',
    "plain markup": '<div class="post"><b>{0}</b> <time>{1} 10:00</time><p>{2}</p><a href="/r">Reply</a></div>',
    "no names": '<div class="x7"><div class="a"><div>{0}</div><div>{1} 10:00</div></div><div class="b"><p>{2}</p></div><button>Reply</button></div>',
}
COMMENTS = {
    "WordPress": '<li class="comment"><article class="comment-body"><footer class="comment-meta"><div class="comment-author"><b class="fn">{0}</b> <span>says:</span></div><a href="#c"><time datetime="{1}T10:00">March</time></a></footer><div class="comment-content"><p>{2}</p></div><div class="reply"><a href="#r">Reply</a></div></article>{3}</li>',
    "microdata": '<li itemscope itemtype="https://schema.org/Comment"><div><span itemprop="author">{0}</span> <time datetime="{1}">lately</time></div><div itemprop="text">{2}</div>{3}</li>',
    "German": '<li class="kommentar"><p><strong>{0}</strong> schrieb am {1}</p><p>{2}</p>{3}</li>',
}


def thread(template, posts=POSTS):
    main = f"<h1>Kettle stops early</h1>{''.join(template.format(*post) for post in posts)}<a href='/r'>Post reply</a>"
    return extract(
        pages.framed("Kettle stops early - Forum", main), "https://forum.example/threads/kettle.12/"
    )


def triples(result):
    return tuple((post["author"], post["published"], post["text"]) for post in result.posts)


@pytest.mark.parametrize("software", THREADS)
def test_a_thread_gives_each_post_with_its_author_and_day(software):
    result = thread(THREADS[software])
    assert triples(result) == POSTS
    assert (result.author, result.article) == ("marta_k", None)
    assert f"\n\n---\n\n## Old Tom, 2025-03-05\n\n{POSTS[1][2]}\n\n---\n\n" in result.markdown


def test_a_quoted_post_is_in_the_markdown_but_not_in_the_text():
    quoting = (
        f'<blockquote><div><a href="/members/1/">marta_k said:</a></div><div>{POSTS[0][2]}</div></blockquote>'
    )
    reply = thread(THREADS["XenForo"], (POSTS[0], (*POSTS[1][:2], quoting + POSTS[1][2]), POSTS[2])).posts[1]
    assert (reply["author"], reply["text"]) == ("Old Tom", POSTS[1][2])
    assert f"> {POSTS[0][2]}\n\n{POSTS[1][2]}" in reply["markdown"]


@pytest.mark.parametrize("software", COMMENTS)
@pytest.mark.parametrize("count", [1, 3])
def test_an_article_s_comments_are_its_posts_and_no_part_of_its_body(software, count):
    template = COMMENTS[software]
    reply = f"<ol>{template.format(*POSTS[1], '')}</ol>"
    comments = (
        template.format(*POSTS[0], reply) + template.format(*POSTS[2], "")
        if count > 1
        else template.format(*POSTS[0], "")
    )
    section = f'<section id="comments"><h2>Comments</h2><ol>{comments}</ol></section></main>'
    result = extract(
        pages.article().replace("</main>", section), "https://news.example/2025/03/the-bridge-must-wait"
    )
    assert triples(result) == POSTS[:count]
    assert result.article["body"] == "\n".join(pages.PARAGRAPHS)


def test_an_article_with_no_comments_has_no_posts():
    form = '<section id="comments"><h2>Comments</h2><p>Be the first to tell us what you think about this story.</p></section></main>'
    assert extract(pages.article().replace("</main>", form)).posts == []
