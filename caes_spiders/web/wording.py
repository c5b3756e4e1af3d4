"""The crawler's reasons and messages, in the words of the screens."""

import re

from caes_spiders.schema.options import ExtractOptions, NewWatch
from caes_spiders.text.data import load_data

ARGUMENT = re.compile(r"`(\w+)`")
OPTIONS = ExtractOptions.declared() | NewWatch.declared()


def for_screen(message: object) -> str:
    """Return a message with the forms' labels and the screens' names in place of arguments and commands."""
    text = str(message)
    for phrase, plain in load_data("screens")["phrases"].items():
        text = text.replace(phrase, plain)
    return ARGUMENT.sub(lambda name: f"“{OPTIONS[name[1]].title}”" if name[1] in OPTIONS else name[0], text)
