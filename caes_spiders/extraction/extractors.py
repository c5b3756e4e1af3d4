"""The built-in extractors in the order in which they run, and the fields of the result that each one fills.

An extractor is a function from a `View` to a typed value. Its line here puts that value into the result,
with `dataclasses.replace`, whose arguments mypy checks against the schema. A module of `fields` is
imported when a page first needs it.
"""

from collections.abc import Callable
from typing import TYPE_CHECKING, TypeAlias

from caes_spiders import fields
from caes_spiders.classify.view import View
from caes_spiders.extraction.page_type import settle_type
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

# This runs before the others, as a job advert or a house has no product.
FIRST: dict[str, Step] = {
    "thing": lambda view, result: replace(result, thing=fields.things.find_thing(view, result)),
}

# A page's type and the user's ratings choose among these (classify/choice.py), or the user names them.
EXTRACTORS: dict[str, Step] = {
    "product": lambda view, result: replace(
        result, product=fields.product.find_product(view, fields.asked.taught_candidates(view))
    ),
    "records": lambda view, result: replace(
        result, records=fields.records.find_records(view, view.categories.page_type)
    ),
    "attributes": lambda view, result: replace(result, attributes=fields.attributes.find_attributes(view)),
    "differential": lambda view, result: replace(result, fields=fields.differential.find_fields(view)),
    "summary": lambda view, result: replace(result, summary=fields.summary.summarize(view)),
    "review": lambda view, result: replace(result, review=fields.review.find_review(view)),
    "media": lambda view, result: replace(
        result, images=fields.media.find_images(view), videos=fields.media.find_videos(view)
    ),
    "contacts": lambda view, result: replace(result, contacts=fields.contacts.find_contacts(view)),
}

# These run next, on a page of any type. They are not chosen, rated or named in the result.
ON_EVERY_PAGE: dict[str, Step] = {
    "page_type": settle_type,
    "posts": lambda view, result: replace(result, posts=fields.posts.find_posts(view)),
    "author": lambda view, result: replace(result, author=fields.posts.thread_author(view, result.posts)),
    "article": lambda view, result: replace(result, article=fields.article.find_article(view, result.posts)),
    "markdown": lambda view, result: replace(
        result, markdown=fields.markdown.write_markdown(view, result.posts)
    ),
    "tables": lambda view, result: replace(result, tables=fields.tables.find_tables(view)),
    "next_page": lambda view, result: replace(
        result, next_page=fields.next_page.find_next_page(view.page, view.profile)
    ),
    "canonical_url": lambda view, result: replace(result, canonical_url=find_canonical_url(view.page)),
    "breadcrumbs": lambda view, result: replace(
        result, breadcrumbs=fields.breadcrumbs.find_breadcrumbs(view)
    ),
    "patterns": lambda view, result: replace(
        result, attributes=result.attributes or fields.attributes.find_pattern_attributes(view)
    ),
    "entities": lambda view, result: replace(result, entities=fields.entities.find_entities(view, result)),
    "fields": lambda view, result: replace(result, extras=fields.asked.with_asked(view, result)),
    "markup": lambda view, result: replace(result, markup=fields.markup.find_markup(view.page)),
    "data": lambda view, result: replace(result, data=fields.asked.find_data(view, result)),
}
