"""The main content as Markdown. In a thread, each post stands apart under its author."""

from collections.abc import Sequence

from caes_spiders.classify.view import View
from caes_spiders.content.writing.inline import escaped
from caes_spiders.content.writing.markdown import as_markdown
from caes_spiders.schema.result import Post

# Posts with less of the text than this are a part of the page, and not the page.
LEAST_SHARE = 0.4


def write_markdown(view: View, posts: Sequence[Post]) -> str | None:
    length = sum(len(post["text"]) for post in posts)
    if view.categories.page_type != "forum" or length <= LEAST_SHARE * len(view.text or ""):
        return as_markdown(view.content.notation, view.content.kept) or None
    title = [f"# {escaped(view.title)}"] if view.title else []
    return "\n\n".join([*title, "\n\n---\n\n".join(map(post_markdown, posts))])


def post_markdown(post: Post) -> str:
    heading = ", ".join(filter(None, (post["author"], post["published"])))
    return f"## {escaped(heading)}\n\n{post['markdown']}" if heading else post["markdown"]
