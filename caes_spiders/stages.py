"""The four stages that a page passes, in order. A crawl's pipelines and `extract()` both call these."""

import logging
from collections.abc import Sequence
from dataclasses import fields

from caes_spiders.analysis.categories import page_topics, page_types
from caes_spiders.analysis.choice import choose_extractors, rank_extractors
from caes_spiders.analysis.content import content_quality, find_content
from caes_spiders.analysis.content.markdown import as_markdown
from caes_spiders.analysis.content.text import as_text
from caes_spiders.analysis.metadata import find_byline, find_language
from caes_spiders.analysis.models import ModelError
from caes_spiders.analysis.structure import count_structure, find_layout
from caes_spiders.analysis.templates import Match
from caes_spiders.errors import CaesError
from caes_spiders.extractors.next_page import find_next_page
from caes_spiders.extractors.table import EXTRACTORS, Job
from caes_spiders.page import Page
from caes_spiders.page.problems import find_problem
from caes_spiders.profile import Profile
from caes_spiders.schema.plain import plain_value
from caes_spiders.schema.result import Result, TemplateInfo

logger = logging.getLogger(__name__)


def measure(page: Page, result: Result, profile: Profile) -> None:
    """Note the page's address, its problem if it has one, and its structure."""
    result.url, result.site = page.url, page.site
    result.problem = find_problem(page)
    result.structure = count_structure(page)
    result.layout = find_layout(result.structure, profile)


def locate(page: Page, result: Result, profile: Profile, template: Match | None = None) -> None:
    """Find the main content, and what the page says of its title, author, date and language."""
    page.content = find_content(page, profile, template.navigation if template else frozenset())
    if template:
        result.template = TemplateInfo(
            id=template.id, similarity=template.similarity, majority=template.majority
        )
    result.pagelet = page.xpath_of(page.content.node) if page.content.kept else None
    result.text, result.markdown, result.quality = as_text(page), as_markdown(page), content_quality(page)
    result.language = find_language(page, result.text)
    result.title, result.author, result.published = find_byline(page, result.language)


def categorize(page: Page, result: Result, profile: Profile, template: Match | None = None) -> None:
    """Give the page its type and topic probabilities."""
    if not page.blocks and not page.markup.items:
        return
    labels = profile.template_labels.get(template.id, {}) if template else {}
    result.page_types = page_types(page, result, profile, labels.get("page_type"))
    result.page_type = max(result.page_types, key=result.page_types.__getitem__)
    result.topic, result.topics = page_topics(page, result, profile, labels.get("topic"))


def run_extractors(job: Job, names: Sequence[str] | None = None) -> list[str]:
    """Run the named extractors, or those that the category chooses. Return the names of any that crashed."""
    page, result, profile = job.page, job.result, job.profile
    if names is None:
        names = choose_extractors([*EXTRACTORS, *profile.extractors], result.page_types, profile)
        names = [name for name in names if name != "differential" or job.template]
    crashed = []
    for name in rank_extractors(names, result.page_types, profile):
        try:
            if name in profile.extractors:
                result.extras[name] = plain_value(profile.extractors[name](page, result))
            else:
                vars(result).update(EXTRACTORS[name](job))
            result.extractors.append(name)
        except ModelError:
            raise
        except Exception:
            logger.exception("The %s extractor failed on %s", name, page.url or "a page")
            crashed.append(name)
    result.next_page = find_next_page(page, profile)
    for field in fields(Result):
        setattr(result, field.name, plain_value(getattr(result, field.name)))
    return crashed


def check_extractors(names: str | Sequence[str] | None, profile: Profile) -> list[str] | None:
    """Return extractor names, given as a list or with commas between, and refuse unknown ones."""
    if names is None:
        return None
    known = [*EXTRACTORS, *profile.extractors]
    asked = names.replace(",", " ").split() if isinstance(names, str) else names
    if unknown := [name for name in asked if name not in known]:
        raise CaesError(f"Unknown extractor {unknown[0]!r}: choose from {', '.join(known)}.")
    return list(dict.fromkeys(asked))
