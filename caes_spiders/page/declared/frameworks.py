"""The packed forms in which web frameworks embed their state, unpacked to plain JSON."""

import json
import re
from contextlib import suppress
from typing import Any

from caes_spiders.page.declared.literals import DECODER, STRING, read_json

NEXT_STREAM = "self.__next_f.push([1,"
NUXT_FUNCTION = re.compile(r"__NUXT__\s*=\s*\(function\(([\w$,]*)\)\{", re.IGNORECASE)
NUXT_CALL = re.compile(r"\}\}\)?\(")
STRING_OR_VARIABLE = re.compile(rf"{STRING}|(?<=[:,\[])[A-Za-z_$][\w$]{{0,2}}(?=[,}}\]])")
# Nuxt 3 wraps a value as `[wrapper, index]`.
NUXT_WRAPPERS = ("Reactive", "ShallowReactive", "Ref", "ShallowRef")
ANGULAR_ESCAPES = {"&q;": '"', "&s;": "'", "&l;": "<", "&g;": ">", "&a;": "&"}
# Packed values are shared. Unpacked, they may take this many times the room.
MAX_GROWTH = 4


def next_rows(scripts: list[str]) -> list[str]:
    """Return the rows of the stream that Next.js's app router cuts into many scripts."""
    pieces = []
    for script in scripts:
        with suppress(ValueError):
            pieces.append(str(DECODER.raw_decode(script, script.index('"', len(NEXT_STREAM)))[0]))
    return "".join(pieces).split("\n")


def unpacked(name: str, text: str) -> str:
    """Return a script with Nuxt's or Angular's packing undone."""
    if name == "__NUXT_DATA__":
        return nuxt_payload(text)
    if function := NUXT_FUNCTION.search(text, 0, 8000):
        return nuxt_result(text, function)
    if text.startswith("{&q;"):
        for escape, character in ANGULAR_ESCAPES.items():
            text = text.replace(escape, character)
    return text


def nuxt_result(text: str, function: re.Match[str]) -> str:
    """Nuxt 2 passes each repeated value to a function as an argument."""
    calls = list(NUXT_CALL.finditer(text))
    if not calls:
        return text
    written = text[calls[-1].end() :].rstrip("); \n").replace("void 0", "null")
    arguments = read_json(f"[{written}]") or []
    values = dict(zip(function[1].split(","), map(json.dumps, arguments), strict=False))
    room = MAX_GROWTH * len(text)

    def filled(word: re.Match[str]) -> str:
        nonlocal room
        value = values.get(word[0], word[0])
        room -= len(value)
        return value if room > 0 else word[0]

    return STRING_OR_VARIABLE.sub(filled, text[function.end() : calls[-1].start() + 1])


def nuxt_payload(text: str) -> str:
    """Nuxt 3 lists every value once, and objects hold their members' indexes."""
    values = read_json(text)
    room = MAX_GROWTH * len(text)

    def value_at(index: Any, above: frozenset[int]) -> Any:
        nonlocal room
        if not isinstance(index, int) or not 0 <= index < len(values) or index in above or room < 0:
            return None
        value = values[index]
        room -= len(value) if isinstance(value, str | list | dict) else 1
        if isinstance(value, dict):
            return {key: value_at(member, above | {index}) for key, member in value.items()}
        if isinstance(value, list):
            members = [value_at(member, above | {index}) for member in value]
            return members[-1] if value and value[0] in NUXT_WRAPPERS else members
        return value

    with suppress(RecursionError):
        return json.dumps(value_at(0, frozenset()), ensure_ascii=False) if isinstance(values, list) else text
    return text
