"""The crawler's reasons and messages, in the words of the screens."""

import re
from typing import NamedTuple

from caes_spiders.text.data import load_data

ARGUMENT = re.compile(r"`(\w+)`")


class Explanation(NamedTuple):
    cause: str
    advice: str


def explain_drop(reason: str) -> Explanation:
    known = load_data("screens")["drops"]
    return Explanation(*known.get(reason, known["other"]))


def label_of(argument: str) -> str:
    return str(load_data("screens")["labels"][argument])


def for_screen(message: object) -> str:
    """Return a message with the forms' labels and the screens' names in place of arguments and commands."""
    words, text = load_data("screens"), str(message)
    for phrase, plain in words["phrases"].items():
        text = text.replace(phrase, plain)
    labels = words["labels"]
    return ARGUMENT.sub(lambda name: f"“{labels[name[1]]}”" if name[1] in labels else name[0], text)
