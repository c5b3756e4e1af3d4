"""The JSON and the JavaScript literals in a script, with the names that it gives them."""

import html
import json
import re
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice
from typing import Any

import chompjs

DECODER = json.JSONDecoder(strict=False)
STRING = r""""(?:[^"\\]++|\\.)*+"|'(?:[^'\\\n]++|\\.)*+'"""
# An object whose first member is data rather than code.
OPENING = re.compile(
    r"""\{\s*+(?:"[^"\n]{1,200}+"|'[^'\n]{1,80}+'|[\w$]{1,80}+)\s*+:\s*+(?!function|\(|async)"""
)
JSON_OPENING = re.compile(r'[\s\[]*+\{\s*+"')
NEXT_BRACKET = re.compile(rf"""(?:[^"'{{}}\[\]]++|{STRING}|')*+([{{}}\[\]])""", re.DOTALL)
SCALAR = re.compile(rf"[:=]\s*+({STRING}|\d[\d.]{{0,19}}+|true|false)\s*?(?=[,;}})\n]|$)")
# Both of these read backwards from a value.
NAME_BEFORE = re.compile(r"""[\s\[]*[=:(,]\s*[\]"']*([\w$.-]+)""")
LIST_BEFORE = re.compile(r"\s*\[")
PARSE_CALL = re.compile(r"""JSON\.parse\(\s*(?=["'])""")
# A member's value that opens as JSON does. The rare brace comes first, so that the matcher can skip to it.
ESCAPED_OBJECT = re.compile(r'\{\\"(?:(?<=(")...)|(?<=(")\[...))')
COLON_BEFORE = re.compile(r"\s*:")
WHOLE_STRING = re.compile(STRING, re.DOTALL)
NAME_LENGTH = 60
# Past these, a script is a program rather than data.
MAX_OPENINGS, MAX_SCALARS, MAX_CODE_LENGTH, MAX_BRACKETS = 150, 300, 40_000, 40_000


def read_json(script: str) -> Any:
    """Return the value of a script that is meant to be JSON, or None."""
    with suppress(ValueError, RecursionError):
        return json.loads(script, strict=False)
    for text in dict.fromkeys((script, html.unescape(script))):
        with suppress(ValueError, RecursionError):
            return chompjs.parse_js_object(text, loader_kwargs={"strict": False})
    return None


class Script:
    """Reads, each at most once, only those literals of a script that hold a wanted word."""

    def __init__(self, name: str, text: str) -> None:
        self.name, self.text = name, text
        self.known: dict[int, tuple[Any, int]] = {}
        self.brackets = 0

    def values(self, word: str) -> Iterator[tuple[str, Any]]:
        """Yield the name and value of each literal that holds the word, then the plain variables."""
        text, position, code = self.text, 0, []
        found = text.find(word)
        for _ in range(MAX_OPENINGS):
            if found < 0 or not (opening := OPENING.search(text, position)):
                break
            start = self.start_of(opening.start(), position)
            value, end = self.literal_at(start)
            if value is None:
                end = opening.end()
            elif text.find(word, start, end) >= 0:
                yield self.name_at(start) or self.name, value
            code.append(text[position : start if value is not None else end])
            position = end
            if found < position:
                found = text.find(word, position)
        rest = "\n".join((*code, text[position:]))
        if len(rest) <= MAX_CODE_LENGTH and word in rest:
            yield self.name, scalars(rest)

    def start_of(self, opening: int, least: int) -> int:
        """Return where the list that an object opens begins, or else the object."""
        bracket = LIST_BEFORE.match(self.text[max(opening - NAME_LENGTH, least) : opening][::-1])
        return opening - bracket.end() if bracket else opening

    def name_at(self, start: int) -> str:
        return name_before(self.text, start)

    def literal_at(self, start: int) -> tuple[Any, int]:
        """Return the value that starts here, or None, and where it ends."""
        # An error takes long to make, as it counts the lines before it.
        if start not in self.known and JSON_OPENING.match(self.text, start):
            with suppress(ValueError, RecursionError):
                self.known[start] = DECODER.raw_decode(self.text, start)
        if start not in self.known:
            end = self.end_of(start)
            self.known[start] = loose_literal(self.text[start:end]), end
        return self.known[start]

    def end_of(self, start: int) -> int:
        """Return the end of the bracket that closes the one here, or `start` where there is none."""
        depth, position = 0, start
        while self.brackets < MAX_BRACKETS and (bracket := NEXT_BRACKET.match(self.text, position)):
            self.brackets += 1
            depth += 1 if bracket[1] in "{[" else -1
            position = bracket.end()
            if not depth:
                return position
        # What follows would be read again for each opening.
        self.brackets += MAX_BRACKETS // 8
        return start

    def quoted(self) -> Iterator["Script"]:
        """Yield the JSON that stands in this script's strings."""
        calls = [call.span() for call in islice(PARSE_CALL.finditer(self.text), MAX_OPENINGS)]
        for start, quote in sorted([*calls, *islice(self.quoted_members(), MAX_OPENINGS)])[:MAX_OPENINGS]:
            if string := WHOLE_STRING.match(self.text, quote):
                yield Script(self.name_at(start) or self.name, unquoted(string[0]))

    def quoted_members(self) -> Iterator[tuple[int, int]]:
        """Yield the places of the colon and the quote before each member that is JSON in a string."""
        for opening in ESCAPED_OBJECT.finditer(self.text):
            quote = opening.start(opening.lastindex or 0)
            if colon := COLON_BEFORE.match(self.text[max(quote - NAME_LENGTH, 0) : quote][::-1]):
                yield quote - colon.end(), quote


def loose_literal(text: str) -> Any:
    """Return the value of a JavaScript literal. One that holds code may still give its plain members."""
    try:
        return chompjs.parse_js_object(text, loader_kwargs={"strict": False})
    except (ValueError, RecursionError):
        return scalars(text) if text.count("{") == 1 else None


def scalars(code: str) -> dict[str, Any]:
    """Return the first string, number or truth value that each name is given."""
    found: dict[str, Any] = {}
    for scalar in islice(SCALAR.finditer(code), MAX_SCALARS):
        if name := name_before(code, scalar.start(1)):
            written = scalar[1]
            value = unquoted(written) if written[0] in "\"'" else written
            found.setdefault(name.rpartition(".")[2], {"true": True, "false": False}.get(written, value))
    return found


def name_before(code: str, place: int) -> str:
    name = NAME_BEFORE.match(code[max(place - NAME_LENGTH, 0) : place][::-1])
    return name[1][::-1] if name else ""


def unquoted(string: str) -> str:
    """Return what a JavaScript string says."""
    inside = string[1:-1]
    if "\\" not in inside:
        return inside
    if string[0] == "'":
        inside = re.sub(r'(\\.)|"', lambda match: match[1] or '\\"', inside)
    with suppress(ValueError):
        return str(json.loads('"' + inside.replace("\\'", "'").replace("\\x", "\\u00") + '"', strict=False))
    return inside
