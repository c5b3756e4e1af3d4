"""The crawler's reasons and messages, in the words of the screens."""

import re
from collections.abc import Mapping
from typing import Any

from caes_spiders.schema.options import ExtractOptions, NewWatch
from caes_spiders.services.drop_advice import explain_drop
from caes_spiders.text.data import load_data
from caes_spiders.web.forms import typed_as

ARGUMENT = re.compile(r"`(\w+)`")
# The code of a drop, where a message counts or names it.
REASON = re.compile(
    r"(?:(?<=\()|(?<=\d, ))(\w+) (\d+)(?=[,)])"
    r"|(?:(?<=dropped: |crawled: )|(?<=searched: )|(?<=failed: )|(?<=reached \()|(?<=lost \())(\w+)"
)
OPTIONS = ExtractOptions.declared() | NewWatch.declared()


def for_screen(message: object) -> str:
    """Return a message with the forms' labels and the screens' names in place of arguments and commands."""
    text = str(message)
    for phrase, plain in load_data("screens")["phrases"].items():
        text = re.sub(phrase, plain, text)
    text = REASON.sub(in_plain_words, text)
    return ARGUMENT.sub(lambda name: f"“{OPTIONS[name[1]].title}”" if name[1] in OPTIONS else name[0], text)


def in_plain_words(found: re.Match[str]) -> str:
    if (reason := found[1] or found[3]) not in load_data("screens")["drops"]:
        return found[0]
    cause = explain_drop(reason)["cause"]
    return cause[0].lower() + cause[1:] + (f": {found[2]}" if found[2] else "")


def options_in_words(given: Mapping[str, Any]) -> list[tuple[str, str]]:
    """Return a crawl's options as its form labels them."""
    choices, shown = load_data("screens")["choices"], []
    for name, value in given.items():
        if option := OPTIONS.get("q" if name == "query" else name):
            text = typed_as(value).replace("next, records", "both")
            shown.append((option.title or name, choices.get(name, {}).get(text, text)))
    return shown
