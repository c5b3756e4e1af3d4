"""The forms of crawls, maps, extractions and watches. Their fields derive from the options."""

import json
import re
from collections.abc import Mapping
from typing import Annotated, Any, TypeVar

from fastapi import Depends, Request
from starlette.datastructures import FormData
from w3lib.encoding import html_to_unicode

from caes_spiders.crawling.engines import ENGINES, NEEDED_SETTINGS
from caes_spiders.demo import is_sample
from caes_spiders.schema.errors import CaesError, about
from caes_spiders.schema.inputs import Options
from caes_spiders.schema.options import USUAL_RESULTS, CrawlOptions
from caes_spiders.services.uploads import uploaded
from caes_spiders.spiders.arguments import usual_max_pages
from caes_spiders.spiders.url_lists import read_urls
from caes_spiders.spiders.url_tables import SCHEME, as_url
from caes_spiders.text.urls import site_of

Kind = TypeVar("Kind", bound=Options)

# A site's first page, also in one of its languages.
HOME_PAGE = re.compile(
    r"https?://[^/?#]+(?:/[a-z]{2}(?:[-_][a-z]{2})?)?/?(?:index\.\w+)?(?:#.*)?", re.IGNORECASE
)
BETWEEN_URLS = re.compile(r"[,;]?\s+")


class Form(dict[str, str]):
    """What was typed, by the name of its control. A control that was left out is empty."""

    def __init__(self, posted: FormData | Mapping[str, Any] | None = None) -> None:
        self.posted = posted if isinstance(posted, FormData) else FormData()
        super().__init__({name: value for name, value in (posted or {}).items() if isinstance(value, str)})

    def __missing__(self, name: str) -> str:
        return ""

    @classmethod
    def new(cls, given: Mapping[str, Any] | None = None) -> "Form":
        """Return a crawl's form before anything is chosen."""
        return cls({"follow": "auto", "only": "auto", **(given or {})})

    def files(self, name: str) -> list[tuple[str, bytes]]:
        """Return each file's name and content. A browser sends an empty part where none was chosen."""
        parts = (one for one in self.posted.getlist(name) if not isinstance(one, str))
        return [(one.filename, one.file.read()) for one in parts if one.filename]

    def options(self, kind: type[Kind], **instead: Any) -> Kind:
        return kind.of({name: self[name] for name in kind.declared()} | instead)


async def form_of(request: Request) -> Form:
    return Form(await request.form())


Posted = Annotated[Form, Depends(form_of)]


def usable_engines(services: Mapping[str, str]) -> list[str]:
    """Return the engines that can be used, the configured ones first and otherwise the demo."""
    configured = [name for name, setting in NEEDED_SETTINGS.items() if setting in services]
    return [*configured, *(name for name in reversed(ENGINES) if name not in NEEDED_SETTINGS)]


def typed_url(text: str) -> str | None:
    """Return the URL that a word stands for, with or without its scheme. The sample web has no TLS."""
    text = text.strip()
    is_bare_sample = not SCHEME.match(text) and is_sample(site_of(f"http://{text}"))
    return as_url(f"http://{text}" if is_bare_sample else text)


def typed_urls(text: str) -> list[str]:
    """Return the URLs in a text that holds nothing else. Any other text is keywords."""
    found = [typed_url(word) for word in BETWEEN_URLS.split(text.strip())]
    if not all(found) and SCHEME.match(text.strip()):
        return read_urls(text, allow_files=False)
    return list(filter(None, found)) if all(found) else []


CrawlKind = TypeVar("CrawlKind", bound=CrawlOptions)


def crawl_options(form: Form, kind: type[CrawlKind], **instead: Any) -> CrawlKind:
    """Read a crawl's form. It has one box for keywords or URLs, and one limit for results or pages."""
    limit = (
        CrawlOptions.of({"max_results": form["max_results"]}).max_results
        if form["max_results"].strip()
        else None
    )
    # Cookies must not pass through the disk.
    instead["cookies"] = "\n".join(html_to_unicode(None, body)[1] for _, body in form.files("cookies"))
    with about("q"):
        typed = typed_urls(form["q"])
    with about("file"), uploaded(form.files("file")) as paths:
        urls = typed + [url for path in paths for url in read_urls(str(path))]
    instead |= suited_to(typed, form)
    if urls:
        instead |= {"urls": urls, "q": "" if typed else form["q"], "engine": "", "site": ""}
        instead |= {"max_results": "", "max_pages": limit}
    elif not form["q"].strip():
        raise CaesError("Type keywords or a URL, or choose a file of URLs.")
    elif limit and instead["follow"]:
        # The search leaves the rest of the limit to the links that are followed.
        instead |= {"max_results": min(limit, USUAL_RESULTS), "max_pages": limit}
    return form.options(kind, **instead)


def suited_to(urls: list[str], form: Form) -> dict[str, str]:
    """Return what to follow and keep. Left to CaES, a home page gives its shop's products, a list its own."""
    follow, only = form["follow"], form.get("only", "auto")
    is_shop = follow == "auto" and bool(urls) and all(map(HOME_PAGE.fullmatch, urls))
    if follow == "auto":
        follow = "site" if is_shop else "both" if urls else ""
    return {"follow": follow, "only": "product" * is_shop if only == "auto" else only}


def repeating(arguments: Mapping[str, Any]) -> Form:
    """Return the form as it would start a stored run again. A run keeps no long list of URLs."""
    texts = {name: typed_as(arguments[name]) for name in CrawlOptions.declared() if arguments.get(name)}
    if "urls" in arguments:
        texts["q"] = "" if "checksum" in arguments else " ".join(arguments["urls"])
    follow = texts.get("follow", "").replace("next, records", "both")
    return Form(texts | {"follow": follow, "max_results": str(typed_limit(arguments) or "")})


def typed_as(value: object) -> str:
    if isinstance(value, list) and all(isinstance(member, str) for member in value):
        return ", ".join(value)
    return value if isinstance(value, str) else json.dumps(value)


def typed_limit(arguments: Mapping[str, Any]) -> int | None:
    """Return the limit that the user gave a stored run, which also keeps those that it got by default."""
    follow, urls = arguments.get("follow", []), arguments.get("urls", [])
    max_results, max_pages = arguments.get("max_results", USUAL_RESULTS), arguments.get("max_pages")
    if not (follow or urls):
        return int(max_results)
    # A long list's usual limit cannot be told from its first URLs.
    is_usual = "checksum" in arguments or max_pages == usual_max_pages(follow, urls, max_results)
    return None if is_usual else max_pages
