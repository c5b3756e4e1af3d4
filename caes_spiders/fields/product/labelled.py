"""Values that follow a known label, such as "Art.-Nr.: 4711", or a table's "Brand | Orla"."""

import re
from collections import defaultdict
from functools import cache

from caes_spiders.fields.candidates import Candidate, Features, flags
from caes_spiders.fields.pricing.focus import Focus
from caes_spiders.page import FURNITURE, Inside
from caes_spiders.text.data import branching, phrases
from caes_spiders.text.stems import phrase_stems

# Of two fields with one label, the earlier takes it.
FIELDS = ("mpn", "gtin", "sku", "brand", "seller", "sold_by", "condition")
CODE = re.compile(
    r"(?=[^\s]*\d|[A-Z]{2,}[-_A-Z]*\b)[A-Za-z0-9][A-Za-z0-9./_-]{1,38}[A-Za-z0-9](?: \d{3,4}\b)*"
)
SPACED_CODE = re.compile(r"(?=.*\d)[A-Z\d][A-Z\d .-]{3,24}")
NAME_END = re.compile(r" ?[|•;(›]| [-–/] | (?:and|&) (?:ship|fulfil|dispatch|deliver)| [$€£]\d| \d+[.,]\d\d ")
MAX_BLOCK_LENGTH, MAX_LINE_LENGTH, MAX_NAME_LENGTH, MAX_VALUES = 640, 160, 45, 4
MAX_SELLERS = 30
# Labels are looked for in this many blocks, starting a little before the headline.
MAX_BLOCKS, LEAD = 900, 12
# The box around a label and its value seldom holds more.
PAIR_BLOCKS = 4


@cache
def label_fields() -> dict[str, str]:
    return {label: field for field in reversed(FIELDS) for label in phrases("product", field)}


@cache
def label_pattern() -> re.Pattern[str]:
    labels = branching(sorted(label_fields()))
    # "Sold by" may stand anywhere in a line.
    sold_by = branching(sorted(phrases("product", "sold_by")))
    return re.compile(
        rf"(?:^|[|(,;•/#] ?|(?<=\d) | (?={sold_by}))({labels})(?![a-zà-žа-я])([ .:：#№°\u200e\u200f]*)"
    )


def labelled_values(focus: Focus) -> dict[str, list[Candidate]]:
    """Return the candidates that labels introduce, by field."""
    page, pattern = focus.page, label_pattern()
    found: dict[str, list[Candidate]] = defaultdict(list)
    first = max(focus.headline - LEAD, 0)
    stems = phrase_stems("product", *FIELDS)
    for index, block in enumerate(page.blocks[first : first + MAX_BLOCKS], first):
        is_read = len(block.text) <= MAX_BLOCK_LENGTH and not page.outline.flags[block.node] & FURNITURE
        if not (is_read and stems.occur_in(block.text)):
            continue
        for _, line in page.lines_of(block):
            # "İ" would grow in lower case, and move the places.
            for label in pattern.finditer(line[:MAX_LINE_LENGTH].replace("İ", "i").lower()):
                field = label_fields()[label[1]].replace("sold_by", "seller")
                most = MAX_SELLERS if field == "seller" else MAX_VALUES
                if len(found[field]) < most and (value := value_after(focus, index, line, label)):
                    node = focus.node_of(index)
                    about = label_features(line, label) | flags({"later label": found[field]})
                    about |= gap_features(focus, index) if "in next block" in about else {}
                    found[field].append(Candidate(field, value, "label", focus.features(node) | about, node))
    return found


def label_features(line: str, label: re.Match[str]) -> Features:
    ends_line = label.end() == len(line)
    has_mark = not set(label[2]).isdisjoint(":：.#№") or label_fields()[label[1]] == "sold_by"
    return flags(
        {"no colon": not (ends_line or has_mark), "in next block": ends_line, f"label {label[1]}": True}
    )


def gap_features(focus: Focus, index: int) -> Features:
    """Describe what suggests that the block after a label is the next thing, and not its value."""
    page = focus.page
    label, value = page.blocks[index].node, page.blocks[index + 1].node
    tags = [page.outline.tags[node] for node in (label, value)]
    box = page.common_ancestor(label, value)
    is_pair = tags == ["dt", "dd"] or len(page.blocks_of(box)) <= PAIR_BLOCKS
    return flags(
        {
            "heads a column": page.outline.tags[box] == "tr" and (not is_pair or tags == ["th", "th"]),
            "value apart": not is_pair,
            "value in control": page.outline.flags[focus.node_of(index + 1)] & Inside.CONTROL,
        }
    )


def value_after(focus: Focus, index: int, line: str, label: re.Match[str]) -> str | None:
    following = (block.text.lstrip(":： ") for block in focus.page.blocks[index + 1 : index + 3])
    text = line[label.end() :] or next(filter(None, following), "")
    field = label_fields()[label[1]]
    return code_in(text, field) if field in ("sku", "mpn", "gtin") else name_in(text)


def code_in(text: str, field: str) -> str | None:
    # A code may hold spaces, where it is in capitals and all that its label is followed by.
    code = (field != "gtin" and SPACED_CODE.fullmatch(text)) or CODE.match(text[:MAX_NAME_LENGTH])
    return code[0] if code and (field == "sku" or any(map(str.isdigit, code[0]))) else None


def name_in(text: str) -> str | None:
    name = NAME_END.split(text[:MAX_LINE_LENGTH], 1)[0].strip(" ,")
    is_label = ":" in name or name.startswith("/") or name.lower() in label_fields()
    return name if 1 < len(name) <= MAX_NAME_LENGTH and not is_label else None
