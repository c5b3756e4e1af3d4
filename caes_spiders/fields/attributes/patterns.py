"""Attributes in running text, by the user's patterns and by those that are shipped for each topic."""

from collections.abc import Iterator, Set

from caes_spiders.fields.attributes.pair_groups import Pair
from caes_spiders.schema.profile import Profile
from caes_spiders.text.data import load_data
from caes_spiders.text.patterns import compile_as_written, compile_pattern

# Further down, a page talks of other products.
TEXT_LENGTH = 6000


def searched_text(title: str | None, text: str | None) -> str:
    return f"{title or ''}\n{text or ''}"


def own_pairs(text: str, topic: str | None, profile: Profile) -> Iterator[Pair]:
    for pattern_topic, name, expression in profile.patterns:
        if pattern_topic in (None, topic) and (value := compile_pattern(expression).first_value(text)):
            yield Pair(name, value, "pattern")


def shipped_patterns(topic: str | None) -> dict[str, str]:
    data = load_data("patterns")
    keys = f"{data['topics'].get(topic, '')} {data['general']}".split()
    return {key: data["expressions"][key] for key in keys}


def text_pairs(text: str, topic: str | None, known: Set[str | None]) -> Iterator[Pair]:
    opening = text[:TEXT_LENGTH].replace("\u00a0", " ")
    for key, expression in shipped_patterns(topic).items():
        if key not in known and (value := compile_as_written(expression).first_value(opening)):
            yield Pair(key.replace("_", " "), value, "text")
