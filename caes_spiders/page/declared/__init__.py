"""All that a page declares to machines: meta tags, JSON-LD, microdata, RDFa, and the data of its scripts."""

from caes_spiders.page.declared.accessor import Declared
from caes_spiders.page.declared.embedded_json import Branch, KeyPath
from caes_spiders.page.declared.marked_things import Thing, as_list, local_name, number_at, text_at, types_of

__all__ = [
    "Branch",
    "Declared",
    "KeyPath",
    "Thing",
    "as_list",
    "local_name",
    "number_at",
    "text_at",
    "types_of",
]
