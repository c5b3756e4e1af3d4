"""The form that starts a crawl, and how its answers become the spider's arguments."""

import re
from collections.abc import Mapping
from typing import Any, Self

from fastapi import UploadFile
from pydantic import BaseModel
from w3lib.encoding import html_to_unicode

from caes_spiders.crawling.engines import ENGINES, NEEDED_SETTINGS
from caes_spiders.demo import is_sample
from caes_spiders.schema.errors import CaesError, about
from caes_spiders.spiders.arguments import count_in, usual_max_pages
from caes_spiders.spiders.url_lists import read_urls
from caes_spiders.spiders.url_tables import SCHEME, as_address
from caes_spiders.text.urls import site_of
from caes_spiders.web.files import uploaded
from caes_spiders.web.schemas import MAX_ADDRESSES, MAX_COUNT, Text

# These go to the spider as they are typed.
PASSED = ("follow", "field", "only", "include", "exclude", "render", "extractors", "lang", "country")
# Where links are followed, the search leaves the rest of the limit to them.
USUAL_RESULTS = 20
BETWEEN_ADDRESSES = re.compile(r"[,;]?\s+")


def usable_engines(services: Mapping[str, str]) -> list[str]:
    """Return the engines that can be used, the configured ones first and otherwise the demo."""
    configured = [name for name, setting in NEEDED_SETTINGS.items() if setting in services]
    return [*configured, *(name for name in reversed(ENGINES) if name not in NEEDED_SETTINGS)]


def typed_address(text: str) -> str | None:
    """Return the address that a word stands for, with or without its scheme. The sample web has no TLS."""
    if not SCHEME.match(text) and is_sample(site_of(f"http://{text}")):
        return as_address(f"http://{text}")
    return as_address(text)


def typed_addresses(text: str) -> list[str]:
    """Return the addresses in a text that holds nothing else. Any other text is keywords."""
    found = [typed_address(word) for word in BETWEEN_ADDRESSES.split(text.strip())]
    if not all(found) and SCHEME.match(text.strip()):
        return read_urls(text, allow_files=False)
    return list(filter(None, found)) if all(found) else []


def chosen_files(uploads: list[UploadFile | str]) -> list[tuple[str, bytes]]:
    """Return each file's name and content. A browser sends an empty part where none was chosen."""
    return [(one.filename, one.file.read()) for one in uploads if not isinstance(one, str) and one.filename]


def typed_limit(arguments: Mapping[str, Any]) -> int | None:
    """Return the limit that the user gave a stored run, which also keeps those that it got by default."""
    follow, urls = arguments.get("follow", []), arguments.get("urls", [])
    max_results, max_pages = arguments.get("max_results", USUAL_RESULTS), arguments.get("max_pages")
    if not (follow or urls):
        return int(max_results)
    # A long list's usual limit cannot be told from its first addresses.
    is_usual = "checksum" in arguments or max_pages == usual_max_pages(follow, urls, max_results)
    return None if is_usual else max_pages


class CrawlForm(BaseModel):
    q: str = ""
    """Keywords, or addresses."""
    file: list[UploadFile | str] = []
    cookies: list[UploadFile | str] = []
    engine: Text = ""
    site: Text = ""
    max_results: Text = ""
    """The one limit of the form: on search results, or on all pages where there is more to fetch."""
    follow: Text = ""
    field: Text = ""
    only: Text = ""
    include: Text = ""
    exclude: Text = ""
    render: Text = ""
    extractors: Text = ""
    lang: Text = ""
    country: Text = ""

    @classmethod
    def repeating(cls, arguments: Mapping[str, Any]) -> Self:
        """Return the form as it would start a stored run again. A run keeps no long list of addresses."""
        texts = {
            name: ", ".join(value) if isinstance(value, list) else str(value)
            for name, value in arguments.items()
            if name in (*PASSED, "q", "engine", "site")
        }
        if "urls" in arguments:
            texts["q"] = "" if "checksum" in arguments else " ".join(arguments["urls"])
        texts["max_results"] = str(typed_limit(arguments) or "")
        return cls.model_validate(
            texts | {"follow": texts.get("follow", "").replace("next, records", "both")}
        )

    def arguments(self) -> dict[str, Any]:
        with about("max_results"):
            limit = count_in(self.max_results.strip(), "max_results")
            if limit and limit > MAX_COUNT:
                raise CaesError(f"`max_results` can be {MAX_COUNT:,} or less.")
        given = self.model_dump(include=set(PASSED))
        with about("q"):
            typed = typed_addresses(self.q)
        if urls := typed + self.listed_addresses():
            if len(urls) > MAX_ADDRESSES:
                raise CaesError(f"That is {len(urls):,} addresses. A crawl takes up to {MAX_ADDRESSES:,}.")
            return given | {"urls": urls, "q": "" if typed else self.q, "max_pages": limit}
        if not self.q.strip():
            raise CaesError("Type keywords or an address, or choose a file of addresses.")
        given |= {"q": self.q, "engine": self.engine, "site": self.site}
        if limit and self.follow:
            return given | {"max_results": min(limit, USUAL_RESULTS), "max_pages": limit}
        return given | {"max_results": limit}

    def cookie_text(self) -> str:
        """Return the uploaded cookies, which must not pass through the disk."""
        return "\n".join(html_to_unicode(None, content)[1] for _, content in chosen_files(self.cookies))

    def listed_addresses(self) -> list[str]:
        with about("file"), uploaded(chosen_files(self.file)) as paths:
            return [address for path in paths for address in read_urls(str(path))]
