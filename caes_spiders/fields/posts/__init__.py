"""A thread's posts, or an article's comments."""

from collections.abc import Sequence

import numpy as np

from caes_spiders.classify.view import View
from caes_spiders.content.comments import comment_blocks
from caes_spiders.content.works import written_works
from caes_spiders.content.writing.markdown import as_markdown
from caes_spiders.content.writing.plain_text import as_text
from caes_spiders.fields.posts.bodies import Body
from caes_spiders.fields.posts.bylines import LIKELY, Bylines
from caes_spiders.fields.posts.quotations import own_blocks
from caes_spiders.fields.posts.thread import Thread
from caes_spiders.page import Inside
from caes_spiders.page.declared import text_at
from caes_spiders.schema.result import Post
from caes_spiders.text.letters import letters_of

# The content model often takes a reply for a comment, which it drops, so a block's score is at least this.
LEAST_SCORE = 0.15
# An opening post has a block this long, and its byline within this many blocks of it or of the headline.
OPENING_LENGTH, OPENING_REACH = 60, 8
# A post is the declared one where this many of their first letters agree.
OPENING_LETTERS = 30
# An author may well write a shorter post twice.
REPEAT_LENGTH = 100
# A quotation is looked for in this much of the text before it.
QUOTED_REACH = 50_000


def find_posts(view: View) -> list[Post]:
    notation, earlier, posts = view.content.notation, "", []
    seen: set[tuple[str | None, str]] = set()
    for body in find_bodies(view):
        text = as_text(notation, own_blocks(view.page, body, earlier))
        # Some software shows the opening post, or the best answer, a second time.
        if len(text) > REPEAT_LENGTH and (body.byline.author, text) in seen:
            continue
        seen.add((body.byline.author, text))
        markdown = as_markdown(notation, body.blocks, body.node)
        posts.append(
            Post(author=body.byline.author, published=body.byline.published, text=text, markdown=markdown)
        )
        earlier = f"{earlier[-QUOTED_REACH:]} {text}"
    return posts


def thread_author(view: View, posts: Sequence[Post]) -> str | None:
    """Return who wrote a page: in a thread, whoever opened it."""
    return (posts[0]["author"] if posts and view.categories.page_type == "forum" else None) or view.author


def find_bodies(view: View) -> list[Body]:
    categories = view.categories
    if not view.page.blocks:
        return []
    if categories.page_type != "forum" and categories.is_article and (comments := comment_bodies(view)):
        return comments
    return thread_bodies(view) if categories.is_likely("forum") else []


def comment_bodies(view: View) -> list[Body]:
    is_open = comment_blocks(view.page, view.headline.block)
    return Thread(Bylines(view.page, view.language, is_open), 1).bodies() if is_open.any() else []


def thread_bodies(view: View) -> list[Body]:
    is_open = np.ones(len(view.page.blocks), dtype=bool)
    is_open[view.headline.block] = view.headline.node is None
    thread = Thread(Bylines(view.page, view.language, is_open), view.content.scores.clip(LEAST_SCORE))
    bodies = thread.bodies()
    if bodies and is_opening(view, bodies[0]):
        return bodies
    opening = opening_post(view, thread, bodies[0].blocks[0] if bodies else len(is_open))
    return [opening, *bodies] if opening and (bodies or opening.byline.author) else bodies


def is_opening(view: View, first: Body) -> bool:
    """Tell whether the first post is the one that the page declares or describes as its own."""
    page = view.page
    declared = [letters_of(text_at(work, "articleBody", "text") or "") for work in written_works(page)]
    declared += [letters_of(page.declared.meta.get(tag, "")) for tag in ("og:description", "description")]
    texts = (page.blocks[block].text for block in first.blocks[:OPENING_REACH])
    opening = letters_of(" ".join(texts))[:OPENING_LETTERS]
    inside = page.outline.flags[page.blocks[first.blocks[0]].node] & ~page.outline.flags[first.node]
    is_telling = len(opening) == OPENING_LETTERS and not inside & Inside.QUOTE
    return is_telling and any(text.startswith(opening) for text in declared)


def opening_post(view: View, thread: Thread, end: int) -> Body | None:
    """Return the content before the first reply, where the opening post looks unlike the rest."""
    page, bylines = view.page, thread.bylines
    kept = [block for block in view.content.kept if block < end and thread.is_open[block]]
    prose = [
        block for block in kept if thread.prose[block] >= OPENING_LENGTH and not bylines.of(block).published
    ]
    if not prose:
        return None
    holder = page.common_ancestor(page.blocks[prose[0]].node, page.blocks[prose[-1]].node)
    own = page.blocks_of(holder)
    blocks = [block for block in kept if block in own and (block in prose or not bylines.of(block).is_dated)]
    start = max(min(view.headline.block, blocks[0]) - OPENING_REACH, 0)
    near = [
        *range(blocks[0] - 1, start - 1, -1),
        *range(blocks[-1] + 1, min(blocks[-1] + OPENING_REACH, end)),
    ]
    byline = bylines.among(near)
    author = byline.author if byline.sureness >= LIKELY else view.author or byline.author
    return Body(holder, blocks, byline._replace(author=author, published=byline.published or view.published))
