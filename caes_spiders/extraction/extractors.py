"""The built-in extractors in the order in which they run, and the fields of the result that each one fills.

An extractor is a function from a `View` to a typed value. Its line here puts that value into the result,
with `dataclasses.replace`, whose arguments mypy checks against the schema.
"""

from collections.abc import Callable
from typing import TYPE_CHECKING, TypeAlias

from caes_spiders.classify.view import View
from caes_spiders.fields.article import find_article
from caes_spiders.fields.asked import taught_candidates, with_asked
from caes_spiders.fields.attributes import find_attributes, find_pattern_attributes
from caes_spiders.fields.breadcrumbs import find_breadcrumbs
from caes_spiders.fields.contacts import find_contacts
from caes_spiders.fields.differential import find_fields
from caes_spiders.fields.entities import find_entities
from caes_spiders.fields.markdown import write_markdown
from caes_spiders.fields.media import find_images, find_videos
from caes_spiders.fields.next_page import find_next_page
from caes_spiders.fields.posts import find_posts, thread_author
from caes_spiders.fields.product import find_product
from caes_spiders.fields.records import find_records
from caes_spiders.fields.review import find_review
from caes_spiders.fields.summary import summarize
from caes_spiders.page.canonical import find_canonical_url
from caes_spiders.schema.result import Result

if TYPE_CHECKING:
    from dataclasses import replace
else:

    def replace(result, /, **changes):
        """`dataclasses.replace` without its pass over every field, which takes longer than some steps."""
        changed = object.__new__(Result)
        changed.__dict__ = result.__dict__ | changes
        return changed


Step: TypeAlias = Callable[[View, Result], Result]

# A page's type and the user's ratings choose among these (classify/choice.py), or the user names them.
EXTRACTORS: dict[str, Step] = {
    "product": lambda view, result: replace(result, product=find_product(view, taught_candidates(view))),
    "records": lambda view, result: replace(result, records=find_records(view, view.categories.page_type)),
    "attributes": lambda view, result: replace(result, attributes=find_attributes(view)),
    "differential": lambda view, result: replace(result, fields=find_fields(view)),
    "summary": lambda view, result: replace(result, summary=summarize(view)),
    "review": lambda view, result: replace(result, review=find_review(view)),
    "media": lambda view, result: replace(result, images=find_images(view), videos=find_videos(view)),
    "contacts": lambda view, result: replace(result, contacts=find_contacts(view)),
}

# These run next, on a page of any type. They are not chosen, rated or named in the result.
ON_EVERY_PAGE: dict[str, Step] = {
    "posts": lambda view, result: replace(result, posts=find_posts(view)),
    "author": lambda view, result: replace(result, author=thread_author(view, result.posts)),
    "article": lambda view, result: replace(result, article=find_article(view, result.posts)),
    "markdown": lambda view, result: replace(result, markdown=write_markdown(view, result.posts)),
    "next_page": lambda view, result: replace(result, next_page=find_next_page(view.page, view.profile)),
    "canonical_url": lambda view, result: replace(result, canonical_url=find_canonical_url(view.page)),
    "breadcrumbs": lambda view, result: replace(result, breadcrumbs=find_breadcrumbs(view)),
    "patterns": lambda view, result: replace(
        result, attributes=result.attributes or find_pattern_attributes(view)
    ),
    "entities": lambda view, result: replace(result, entities=find_entities(view, result)),
    "fields": lambda view, result: replace(result, extras=with_asked(view, result)),
}
