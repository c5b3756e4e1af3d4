"""Product values in the state that a page's scripts embed."""

import re
from typing import TypeAlias

from caes_spiders.page import Page

State: TypeAlias = dict[str, list[str]]

# Each kind's keys, found by a word that they all contain. One literal search is far faster than a pattern
# that could start anywhere, and scripts are often megabytes long.
KEYS = {
    "price": ("rice", r"(?:(?:sale|final|current|selling|product|unit|special|offer)_?)?price"),
    "currency": ("urrency", r"(?:price_?)?currency(?:_?code)?"),
    "sku": ("sku", r"(?:product_?)?sku"),
    "id": ("rod", r"(?:ecomm_)?prod(?:uct)?_?(?:id|code|number)"),
    "gtin": ("gtin", r"gtin\d*"),
    "brand": ("rand", r"(?:product_?)?brand(?:_?name)?"),
}
VALUE = r"""(\w{0,8})\\?["']?\s{0,3}[:=]\s{0,3}\[?(?:\\?["']([^"'\\<{]{1,60})\\?["']|(\d[\d.]{0,19}))"""
KEY_START = re.compile(r"\w*$")
MAX_SCRIPT_LENGTH, MAX_VALUES = 1_000_000, 40


def script_state(page: Page) -> State:
    """Return the first values of each kind, in page order. They may be other products' too."""
    scripts = (s.text for s in page.select("script") if s.text and "ld+json" not in s.get("type", ""))
    source = "\n".join(scripts)[:MAX_SCRIPT_LENGTH]
    state: State = {kind: [] for kind in KEYS}
    for kind, (word, key) in KEYS.items():
        for match in re.finditer(word + VALUE, source):
            start = KEY_START.findall(source[max(match.start() - 16, 0) : match.start()])[0]
            if re.fullmatch(key, start + word + match[1], re.IGNORECASE):
                state[kind].append((match[2] or match[3]).strip())
                if len(state[kind]) == MAX_VALUES:
                    break
    # With several brands or numbers about, nothing tells which is this product's.
    return state | {
        kind: state[kind] if len(set(state[kind])) == 1 else [] for kind in ("brand", "gtin", "currency")
    }
