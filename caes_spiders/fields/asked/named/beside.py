"""Where a label's line ends, and the element beside a label that stands alone."""

from caes_spiders.page import Inside, Page
from caes_spiders.page.outline import folded

MAX_LINE_RUNS, MAX_VALUE_BLOCKS = 100, 6
COLONS = (":", "：")
# One of these between a label and the next text is the label's value, and has no text.
HOLDERS = ("td", "dd", "select", "input", "textarea")


def line_end(page: Page, run: int) -> int:
    """Return the run that ends a label's line: after a break, or at the next label."""
    runs, stop = page.outline.runs, page.blocks[page.run_blocks[run]].stop
    later = range(run + 1, min(stop, run + MAX_LINE_RUNS))
    return next((one for one in later if one in page.broken_runs or is_label(runs, one)), later.stop)


def is_label(runs: list[str], run: int) -> bool:
    text = runs[run].strip()
    is_followed = run + 1 < len(runs) and runs[run + 1].lstrip().startswith(COLONS)
    return text[:1].isalpha() and (text.endswith(COLONS) or is_followed)


def value_beside(page: Page, run: int, *, has_colon: bool) -> str:
    """Return the text after a label that has a line to itself, if the two make a row."""
    outline, following = page.outline, line_end(page, run)
    if following < len(outline.runs) and outline.runs[following].strip() in COLONS:  # in a cell of its own
        run, following, has_colon = following, following + 1, True
    if following >= len(outline.runs) or is_label(outline.runs, following):
        return ""
    block = page.run_blocks[following]
    if block == page.run_blocks[run]:
        return folded("".join(outline.runs[following : line_end(page, following)]))
    row = page.common_ancestor(outline.run_nodes[run], outline.run_nodes[following])
    label, value = (page.child_holding(row, outline.run_nodes[one]) for one in (run, following))
    blocks = range(block, block + 1) if value == row else page.blocks_of(value)
    ends_other_text = outline.starts[label] < run - 1
    if ends_other_text or len(blocks) > MAX_VALUE_BLOCKS or not is_row(page, row, label, value, has_colon):
        return ""
    return " ".join(page.blocks[block].text for block in blocks)


def is_row(page: Page, row: int, label: int, value: int, has_colon: bool) -> bool:
    """Tell a label with its value from two items of a menu, two headings, or a form's field."""
    outline = page.outline
    tags, inside = (
        (outline.tags[label], outline.tags[value]),
        outline.flags[outline.run_nodes[outline.stops[value] - 1]],
    )
    between = outline.tags[outline.ends[label] : value]
    if inside & Inside.CONTROL or tags[1] in ("tr", "tbody", "dt") or any(tag in HOLDERS for tag in between):
        return False
    if tags == ("td", "td") or (len(page.blocks_of(row)) == 2 and tags[0] not in ("li", "th")):
        return True
    is_alike = tags[0] == tags[1] and outline.classes[label] == outline.classes[value]
    return not inside & Inside.HEADING and (has_colon or not is_alike)
