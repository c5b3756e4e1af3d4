"""A page's language."""

import re

from caes_spiders.page import Page
from caes_spiders.text.words import guess_language

LANGUAGE_TAG = re.compile(r"\s*([a-z]{2})(?![a-z])")


def find_language(page: Page, text: str | None) -> str | None:
    meta = page.declared.meta
    tags = (
        page.attribute(0, "lang"),
        page.attribute(0, "xml:lang"),
        meta.get("og:locale"),
        meta.get("language"),
    )
    declared = LANGUAGE_TAG.match(next(filter(None, tags), "").lower())
    return guess_language(text or page.declared.title, declared[1] if declared else None)
