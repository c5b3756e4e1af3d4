"""A stored page made harmless to show: its content outlined and in view, and its overlays gone."""

from collections.abc import Iterator

from caes_spiders.classify.view import Reading
from caes_spiders.fields.records.ranking import main_region
from caes_spiders.page.inert import inert_html
from caes_spiders.text.data import phrase_pattern

# The policy forbids scripts and requests even if something slipped through the cleaning. The preview keeps
# our origin, so that the screen around it can scroll it and hear its clicks.
POLICY = "sandbox allow-same-origin; default-src 'none'; style-src 'unsafe-inline'; frame-ancestors 'self'"
# In a layer, what is important outweighs all of the page's own sheets. With nothing positioned, nothing can
# cover the content, whatever it is called. Sizes that were meant for pictures would leave gaps, or make
# texts overlap.
STYLE = """<style>
html {{ font: 14px/1.45 system-ui, sans-serif; background: #fff; color: #222; overflow-wrap: anywhere }}
a {{ color: #2457a6 }}
@layer caes {{
  *, ::before, ::after {{
    position: static !important; scroll-behavior: auto !important; transform: none !important;
    height: auto !important; min-height: 0 !important; max-height: none !important;
    aspect-ratio: auto !important; margin: revert !important; line-height: 1.35 !important;
    text-transform: none !important;
  }}
  ::before, ::after, [style*=padding-top], [style*=padding-bottom] {{ padding-block: 0 !important }}
  img, [data-caes=overlay] {{ display: none !important }}
  html, body, :has({start}) {{
    overflow: visible !important; opacity: 1 !important; visibility: visible !important;
    filter: none !important; pointer-events: auto !important;
  }}
  body, [hidden]:has({start}), [style*=none]:has({start}) {{ display: block !important }}
  {start} {{ scroll-initial-target: nearest; scroll-margin: 24px }}
  [data-caes=pagelet] {{ outline: 3px solid #0b7a62 !important; outline-offset: 2px !important }}
  [data-caes=record] {{ outline: 2px dashed #c2570c !important; outline-offset: -2px !important }}
  [data-chosen] {{ background: #ffe58a !important; color: #222 !important }}
}}
</style><meta name="caes-start" content='{start}'>"""
DIALOG_ROLES = ("dialog", "alertdialog")


def preview(reading: Reading, page_type: str | None) -> str:
    """Return the HTML of a page whose content has been found."""
    page, region = reading.page, main_region(reading)
    start = first_node(reading, page_type)
    marks = dict.fromkeys(overlays(reading, start), "overlay") | {reading.content.node: "pagelet"}
    for first, end in region.spans if region else ():
        while first < end:
            marks[first], first = "record", page.outline.ends[first]
    return "<!doctype html>" + STYLE.format(start=f'[data-node="{start}"]') + inert_html(page, marks)


def first_node(reading: Reading, page_type: str | None) -> int:
    """Return where to begin: at the headline, if the content holds it, or else at its first block."""
    page, content, headline = reading.page, reading.content, reading.headline.node
    # A product's price stands by its name, which may be far above its description.
    if headline is not None and (
        page_type == "product" or content.node <= headline < page.outline.ends[content.node]
    ):
        return headline
    return page.outline.run_nodes[page.blocks[content.kept[0]].start] if content.kept else content.node


def overlays(reading: Reading, start: int) -> Iterator[int]:
    """Yield the dialogs and notices of consent. What holds the content stays, whatever it is called."""
    page, outline = reading.page, reading.page.outline
    names, kept = phrase_pattern("overlays", "names"), set(reading.content.kept)
    for node, attributes in enumerate(outline.attributes):
        if node <= start < outline.ends[node]:
            continue
        if (
            outline.tags[node] == "dialog"
            or attributes.get("role") in DIALOG_ROLES
            or attributes.get("aria-modal")
        ):
            yield node
        elif names.search(f"{outline.classes[node]} {attributes.get('id')}".lower()):
            blocks = page.blocks_of(node)
            if 2 * len(kept.intersection(blocks)) <= len(blocks):
                yield node
