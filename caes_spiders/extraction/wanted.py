"""`extract(..., want=[...])`: what has to be worked out for some fields of the result."""

from collections.abc import Iterable

from caes_spiders.classify.view import View
from caes_spiders.extraction.page_type import may_change_type
from caes_spiders.schema.errors import CaesError
from caes_spiders.schema.result import Result

ALL_FIELDS = frozenset(Result.__dataclass_fields__)
STRUCTURE_FIELDS = frozenset({"url", "site", "problem", "structure", "layout"})
# A step fills the field of its own name, except these.
FILLS = {
    "differential": {"fields"},
    "media": {"images", "videos"},
    "patterns": {"attributes"},
    "page_type": {"product", "records"},
    "fields": {"extras"},
}
OFFER_FIELDS = ("product", "records", "review", "thing")
# All the fields that a field is worked out from, where its step reads the result so far.
NEEDS: dict[str, Iterable[str]] = {
    "product": OFFER_FIELDS,
    "records": OFFER_FIELDS,
    "attributes": ["topic"],
    "article": ["posts"],
    "markdown": ["posts"],
    **dict.fromkeys(("entities", "extras", "extractors", "data"), ALL_FIELDS),
}


def check_wanted(want: str | Iterable[str] | None) -> frozenset[str]:
    """Return the fields that were named, in a list or with commas between, and refuse unknown ones."""
    if want is None:
        return ALL_FIELDS
    names = want.replace(",", " ").split() if isinstance(want, str) else list(want)
    if unknown := [name for name in names if name not in ALL_FIELDS]:
        raise CaesError(
            f"A result has no field {unknown[0]!r}: choose from {', '.join(Result.__dataclass_fields__)}."
        )
    return frozenset(names)


def needed_for(wanted: frozenset[str], view: View | None = None) -> frozenset[str]:
    """Return the fields that have to be worked out. Some depend on the page's type, once that is known."""
    needed = wanted.union(*(NEEDS.get(name, ()) for name in wanted))
    if view is None:
        return needed
    if "author" in wanted and view.categories.page_type == "forum":
        needed |= {"posts"}
    if wanted & {"page_type", "page_types"} and may_change_type(view):
        needed |= {"product", "review", "thing"}
    return needed


def fills_any(step: str, names: frozenset[str]) -> bool:
    return not names.isdisjoint(FILLS.get(step, (step,)))
