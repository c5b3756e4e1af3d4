"""The built-in extractors, and the fields of the result that each one fills."""

from collections.abc import Callable
from typing import Any, NamedTuple

from caes_spiders.analysis.templates import Match
from caes_spiders.extractors.attributes import find_attributes
from caes_spiders.extractors.contacts import find_contacts
from caes_spiders.extractors.differential import find_fields
from caes_spiders.extractors.media import find_images, find_videos
from caes_spiders.extractors.product import find_product
from caes_spiders.extractors.records import find_records
from caes_spiders.extractors.review import find_review
from caes_spiders.extractors.summary import summarize
from caes_spiders.page import Page
from caes_spiders.profile import Profile
from caes_spiders.schema.result import Result


class Job(NamedTuple):
    """All that an extractor may read."""

    page: Page
    result: Result
    profile: Profile
    query: str | None
    template: Match | None


EXTRACTORS: dict[str, Callable[[Job], dict[str, Any]]] = {
    "product": lambda job: {"product": find_product(job.page, job.result.title, job.profile)},
    "records": lambda job: {"records": find_records(job.page, job.profile)},
    "attributes": lambda job: {"attributes": find_attributes(job.page, job.result, job.profile)},
    "differential": lambda job: {"fields": find_fields(job.page, job.template, job.profile.depth_threshold)},
    "summary": lambda job: {"summary": summarize(job.page, job.result, job.query)},
    "review": lambda job: {"review": find_review(job.page, job.result.title)},
    "media": lambda job: {"images": find_images(job.page), "videos": find_videos(job.page)},
    "contacts": lambda job: {"contacts": find_contacts(job.page, job.result.language)},
}
