"""Values in elements that are named after the field, and after icons that are."""

from collections.abc import Iterator
from functools import lru_cache

from caes_spiders.fields.asked.named.beside import line_end
from caes_spiders.fields.asked.named.extent import Scope
from caes_spiders.fields.asked.named.field_terms import Terms, time_span
from caes_spiders.fields.asked.named.field_words import spaced, word_set
from caes_spiders.fields.asked.named.label_values import AFTER_LABEL, FIELD
from caes_spiders.fields.candidates import Candidate, flags
from caes_spiders.page import Inside
from caes_spiders.page.outline import folded
from caes_spiders.text.data import markup_pattern

MAX_NAME_LENGTH, MAX_NAMES, MAX_ELEMENTS = 80, 12, 60
MAX_LENGTH, MAX_BLOCKS = 200, 4
CLICKED = Inside.LINK | Inside.CONTROL
# How well a class fits: the term is all of it, its end, or somewhere inside it.
WHOLE, END, INSIDE = "named", "name ends", "name holds"


def named_nodes(scope: Scope, terms: Terms) -> dict[int, tuple[str, str]]:
    """Return the nodes that a class, an id or an icon's text names after a term, with its fit and kind."""
    page, nodes = scope.page, scope.nodes
    names = scope.text.names[nodes.start : nodes.stop]
    found = {nodes[index]: fit_of(names[index], terms) for index in terms.stems.holders(names)}
    for tag in ("img", "svg", "i"):
        for node in page.within(tag, nodes.start, nodes.stop):
            text = next(
                filter(None, (page.attribute(node, one) for one in ("alt", "aria-label", "title"))), ""
            )
            if len(text) <= MAX_NAME_LENGTH and (kind := terms.kind_of(text.removesuffix(" icon"))):
                found[node] = (WHOLE, kind)
    return {node: fit for node, fit in sorted(found.items()) if fit and scope.outline.depths[node] > 1}


@lru_cache(maxsize=4096)
def fit_of(names: str, terms: Terms) -> tuple[str, str] | None:
    fits = {}
    for name in filter(terms.stems.occur_in, names.split()[:MAX_NAMES]):
        is_style = markup_pattern("concepts", "styles").match(name)
        words, is_plain = ([], []) if is_style else name_words(name[:MAX_NAME_LENGTH])
        for start in range(len(words)):
            for stop in range(start + 1, min(start + 4, len(words)) + 1):
                if kind := terms.kinds_by_key.get("".join(words[start:stop]).removesuffix("s")):
                    ends = all(is_plain[stop:])
                    fits[WHOLE if ends and all(is_plain[:start]) else END if ends else INSIDE] = kind
    return next(((fit, fits[fit]) for fit in (WHOLE, END, INSIDE) if fit in fits), None)


@lru_cache(maxsize=4096)
def name_words(name: str) -> tuple[list[str], list[bool]]:
    """Return a class name's words, and for each whether it is one that any class may have."""
    words = spaced(name).split()
    return words, [word in word_set("wrappers", "subjects") or word.isdigit() for word in words]


def element_values(scope: Scope, terms: Terms) -> Iterator[Candidate]:
    page, outline = scope.page, scope.outline
    found: list[Candidate] = []
    for node, (fit, kind) in list(named_nodes(scope, terms).items())[:MAX_ELEMENTS]:
        run, is_icon = outline.starts[node], outline.starts[node] == outline.stops[node]
        if run >= scope.runs.stop or len(page.blocks_of(node)) > MAX_BLOCKS:
            continue
        if terms.concept.styled and (fit != WHOLE or outline.flags[outline.run_nodes[run]] & CLICKED):
            continue
        written = after_icon(scope, node) if is_icon else page.text_of(node)
        text = without_label(written, terms)
        is_value = any(map(str.isalnum, text)) and not text.endswith(":") and terms.allows(kind, text)
        if terms.concept.key == "title" and fit != WHOLE and not scope.is_record:
            # A "stock-title" heads a part of the page. The subject's title is also in the page's own.
            is_value &= text.lower() in f"{page.declared.title} {scope.view.title}".lower()
        if is_value and len(text) <= MAX_LENGTH and outline.tags[node] not in ("th", "dt"):
            features = scope.place_features(run) | flags({
                kind: True,
                fit: True,
                f"{fit} by {kind}": True,
                "time": time_span().search(text),
                "holds its label": text != written,
                "mentions its label": terms.pattern.search(text.lower()),
                "several blocks": len(page.blocks_of(node)) > 1,
            })  # fmt: skip
            stated = page.attribute(node, "datetime") if terms.concept.reads == "date" else ""
            found.append(Candidate(FIELD, stated or text, "icon" if is_icon else "element", features, node))
    yield from with_rivals(found, [(scope.text.names[one.node or 0]) for one in found])


def with_rivals(candidates: list[Candidate], groups: list[str]) -> Iterator[Candidate]:
    """Yield the candidates, each marked where others of its group give other values, as teasers do."""
    values: dict[str, list[str]] = {}
    for candidate, group in zip(candidates, groups, strict=True):
        values.setdefault(group, []).append(candidate.value)
    for candidate, group in zip(candidates, groups, strict=True):
        count, is_first = len(set(values[group])), values[group][0] == candidate.value
        candidate.features |= flags({
            f"{candidate.source} one of two": count == 2,
            f"{candidate.source} one of many": count > 2,
            "not the first": not is_first,
        })  # fmt: skip
        yield candidate


def after_icon(scope: Scope, node: int) -> str:
    """Return the text that follows an empty element within its parent or grandparent, up to the next icon."""
    page, outline = scope.page, scope.outline
    run, parent = outline.starts[node], outline.parents[node]
    holder = parent if outline.stops[parent] > outline.starts[parent] else outline.parents[parent]
    if outline.stops[holder] <= run:
        return ""
    later = range(outline.ends[node], min(outline.ends[holder], outline.ends[node] + 20))
    icons = (one for one in later if outline.tags[one] == outline.tags[node] and outline.starts[one] > run)
    stop = min(line_end(page, run), outline.stops[holder], *(outline.starts[one] for one in icons))
    return folded("".join(outline.runs[run:stop]))


def without_label(text: str, terms: Terms) -> str:
    if (label := terms.pattern.match(text.lower())) and (after := AFTER_LABEL.match(text, label.end())):
        return text[after.end() :]
    lead, _, rest = text.partition(" ")
    # "at Brightwell" names a company, and so does "At Home".
    lead = lead.lower() if terms.concept.key == "author" else lead
    return rest if terms.concept.entity and lead.strip(":") in word_set("prepositions") else text
