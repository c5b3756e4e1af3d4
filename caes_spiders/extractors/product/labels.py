"""Values that follow a known label, such as "Art.-Nr.: 4711", or a table's "Brand | Orla"."""

import re
from collections import defaultdict
from functools import cache

from caes_spiders.analysis.candidates import Candidate, flags
from caes_spiders.data import branching, phrases
from caes_spiders.extractors.product.focus import Focus
from caes_spiders.page import FURNITURE

# Of two fields with one label, the earlier takes it.
FIELDS = ("mpn", "gtin", "sku", "brand", "seller", "condition")
CODE = re.compile(
    r"(?=[^\s]*\d|[A-Z]{2,}[-_A-Z]*\b)[A-Za-z0-9][A-Za-z0-9./_-]{1,38}[A-Za-z0-9](?: \d{3,4}\b)*"
)
SPACED_CODE = re.compile(r"(?=.*\d)[A-Z\d][A-Z\d .-]{3,24}")
NAME_END = re.compile(r" ?[|•;(›]| [-–/] ")
MAX_BLOCK_LENGTH, MAX_LINE_LENGTH, MAX_NAME_LENGTH, MAX_VALUES = 640, 160, 45, 4
# Labels are looked for in this many blocks, starting a little before the headline.
MAX_BLOCKS, LEAD = 900, 12


@cache
def label_fields() -> dict[str, str]:
    return {label: field for field in reversed(FIELDS) for label in phrases("product", field)}


@cache
def label_pattern() -> re.Pattern[str]:
    labels = branching(sorted(label_fields()))
    return re.compile(rf"(?:^|[|(,;•/#] ?|(?<=\d) )({labels})(?![a-zà-žа-я])([ .:：#№°\u200e\u200f]*)")


def labelled_values(focus: Focus) -> dict[str, list[Candidate]]:
    """Return the candidates that labels introduce, by field."""
    page, pattern = focus.page, label_pattern()
    found: dict[str, list[Candidate]] = defaultdict(list)
    first = max(focus.headline - LEAD, 0)
    for index, block in enumerate(page.blocks[first : first + MAX_BLOCKS], first):
        if len(block.text) > MAX_BLOCK_LENGTH or page.outline.flags[block.node] & FURNITURE:
            continue
        for _, line in page.lines_of(block):
            # "İ" would grow in lower case, and move the places.
            for label in pattern.finditer(line[:MAX_LINE_LENGTH].replace("İ", "i").lower()):
                field = label_fields()[label[1]]
                if len(found[field]) < MAX_VALUES and (candidate := value_after(focus, index, line, label)):
                    candidate.features |= flags({"later label": found[field]})
                    found[field].append(candidate)
    return found


def value_after(focus: Focus, index: int, line: str, label: re.Match[str]) -> Candidate | None:
    field, rest = label_fields()[label[1]], line[label.end() :]
    following = focus.page.blocks[index + 1 : index + 3]
    text = rest or next((block.text.lstrip(":： ") for block in following if block.text.strip(":： ")), "")
    has_colon = ":" in label[2] or "：" in label[2]
    if field in ("brand", "seller", "condition"):
        value = NAME_END.split(text[:MAX_LINE_LENGTH], 1)[0].strip(" ,")
        is_name = 0 < len(value) <= MAX_NAME_LENGTH and ":" not in value
        is_name = is_name and not value.startswith("/") and value.lower() not in label_fields()
        if not is_name or (label.start(1) > 0 and rest and not has_colon and field != "seller"):
            return None
    elif code := CODE.match(text[:60]):
        # A code may hold spaces, where it is in capitals and all that its label is followed by.
        value = text if SPACED_CODE.fullmatch(text) and field != "gtin" else code[0]
    else:
        return None
    node = focus.node_of(index)
    about = {"no colon": rest and not has_colon, "in next block": not rest, f"label {label[1]}": True}
    return Candidate(field, value, "label", focus.features(node) | flags(about), node)
