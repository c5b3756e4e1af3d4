"""A page as a Markdown file: its name, its text and its links."""

import re
from collections.abc import Mapping
from pathlib import PurePath
from urllib.parse import unquote, urlsplit

import yaml
from anyascii import anyascii

from caes_spiders.content.writing.inline import URL_ESCAPES
from caes_spiders.schema.result import Result
from caes_spiders.text.letters import letters_of
from caes_spiders.text.urls import page_key

FRONT_MATTER = ("title", "url", "file", "author", "published", "language", "page_type", "topic", "fetched_at")
MAX_NAME_LENGTH, KEY_LENGTH = 100, 10
MARKDOWN_SIGNS = re.compile(r"[\\`*_\[\]<>&#~|]")
# Code and escaped signs are matched too, so that what only looks like a link there is passed over.
LINK = re.compile(r"\\.|(?<!`)(`+)(?!`).*?(?<!`)\1(?!`)|\]\((?P<url>[^\s()#]+)(?=[#)])", re.DOTALL)


def file_name(result: Result) -> str:
    """Return a name that is safe on every system, and that depends on the page's URL alone."""
    source: str = result.url or getattr(result, "file", "")
    if result.url:
        parts = urlsplit(result.url)
        words = f"{(parts.hostname or '').removeprefix('www.')} {unquote(parts.path)}"
    else:
        words = PurePath(source).name.partition(".")[0]
    slug = "-".join(re.findall("[a-z0-9]+", re.sub(r"\.html?$", "", anyascii(words).lower())))
    # URLs that differ only in case, signs or query share their words, but not their key.
    return f"{slug[:MAX_NAME_LENGTH].rstrip('-') or 'page'}-{page_key(source)[:KEY_LENGTH]}.md"


def document(result: Result) -> str:
    """Return the page's Markdown under its front matter and its title."""
    facts = {name: value for name in FRONT_MATTER if (value := getattr(result, name, None))}
    front_matter = yaml.safe_dump(facts, allow_unicode=True, sort_keys=False, width=float("inf"))
    body, title = result.markdown or "", " ".join((result.title or "").split())
    first_line, _, rest = body.partition("\n")
    if title and first_line.startswith("#") and letters_of(first_line) == letters_of(title):
        body = rest
    heading = title and f"# {escaped(title)}"
    return "\n\n".join(filter(None, (f"---\n{front_matter}---", heading, body.strip("\n")))) + "\n"


def escaped(text: str) -> str:
    """Return a text as one line of Markdown that shows just that text."""
    return MARKDOWN_SIGNS.sub(r"\\\g<0>", " ".join(text.split()))


def relinked(text: str, names: Mapping[str, str], urls: Mapping[str, str]) -> str:
    """Return a document with its links turned to the files in `names`, by page key, and back to `urls`."""

    def turned(match: re.Match[str]) -> str:
        if not (url := match["url"]):
            return match[0]
        if url in urls:
            return f"]({urls[url].translate(URL_ESCAPES)}"
        return f"]({names.get(page_key(url), url) if url.startswith('http') else url}"

    front_matter, end, body = text.partition("\n---\n")
    return front_matter + end + LINK.sub(turned, body)
