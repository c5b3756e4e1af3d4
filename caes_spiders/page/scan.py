"""Patterns that find tags in a page's source as the HTML standard's tokenizer does, with no tree built.

A tag is given without its closing bracket. `NAMES` finds the tag and attribute names in tags. No pattern
backtracks, so each is linear.
"""

import re
from functools import cache

from caes_spiders.kernel import compiled

ATTRIBUTE_NAME = rb"[^\s/>][^\s/>=]*+"
VALUE = rb"""(?:\s*+=\s*+(?:"[^"]*+"?|'[^']*+'?|[^\s>]*+))?+"""
ATTRIBUTE = rb"(?:[\s/]*+%b%b)" % (ATTRIBUTE_NAME, VALUE)
TAG = rb"</?[a-zA-Z][^\s/>]*+%b*+[\s/]*+" % ATTRIBUTE
RAW_TEXT_TAGS = (b"script", b"style", b"textarea", b"title", b"iframe", b"xmp", b"noembed", b"noframes")
# The standard's formatting elements, which it opens again after a block has closed them.
COPIED_TAGS = rb"a|b|big|code|em|font|i|nobr|s|small|strike|strong|tt|u"
# Later `html` and `body` tags add their attributes to the first.
MERGED_TAGS = (b"<html", b"<body")


@cache  # These take long to compile, and with the kernel few pages need them.
def tag_pattern(skipped: bytes) -> re.Pattern[bytes]:
    """Return a pattern that finds the next tag, passing over comments, scripts and `skipped` tags."""
    raw_text = b"|".join(
        rb"(?i:%b)%b{0,50}+[\s/]*+>(?:[^<]++|<(?!/(?i:%b)))*+" % (tag + rb"(?=[\s/>])", ATTRIBUTE, tag)
        for tag in RAW_TEXT_TAGS
    )
    passed = rb"%b|%b|!--(?:-?>|.*?(?:--!?>|\Z))|(?!/?[a-zA-Z])" % (skipped, raw_text)
    return re.compile(rb"[^<]*+(?:<(?:%b)[^<]*+)*+(%b)?" % (passed, TAG), re.DOTALL)


WATCHED_TAGS = b"|".join((COPIED_TAGS, b"html", b"body", *RAW_TEXT_TAGS))
# A tag as most are written, which needs no closer look.
PLAIN_END = rb'(?:\s++[\w:-]++="[^"]*+"){0,8}+\s*+/?>'
PLAIN_TAG = rb"(?!(?:%b)[\s/>])[a-z][a-z0-9-]*+%b" % (WATCHED_TAGS, PLAIN_END)
# A formatting element that is closed before any other tag, as an icon is, is never copied.
CLOSED_TAG = b"|".join(rb"%b%b[^<]*+</%b>" % (tag, PLAIN_END, tag) for tag in (b"i", b"b", b"em", b"strong"))
# The commonest tags come first, and with them the links that are too short to matter when they are copied.
COMMON_TAG = rb'(?:div|span|li|p|a)(?: [a-z-]{1,30}+="[^"]{0,300}+"){0,8}+>'
MAX_COMMON_TAG_BYTES = 3000
NAMES = re.compile(rb"[\s/>]*+(%b)%b" % (ATTRIBUTE_NAME, VALUE))
IS_COPIED = re.compile(rb"<(?:%b)(?:[\s/]|\Z)" % COPIED_TAGS, re.IGNORECASE)


@compiled
def other_tags(source: bytes) -> set[bytes]:
    """Return the different tags of a page that are not plain."""
    skipped = b"|".join((rb"/[a-z0-9-]*+>", COMMON_TAG, PLAIN_TAG, CLOSED_TAG))
    return set(tag_pattern(skipped).findall(source)) - {b""}


def all_tags(source: bytes) -> list[bytes]:
    return tag_pattern(rb"(?!)").findall(source)
