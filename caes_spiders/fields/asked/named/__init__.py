"""A field by its name alone, on any site: from labels, attributes, names of elements and embedded data."""

from caes_spiders.classify.view import View
from caes_spiders.fields.asked.declared import DATA, MARKUP
from caes_spiders.fields.asked.named.labels import labelled_values
from caes_spiders.fields.asked.named.sources import (
    FIELD,
    declared_values,
    element_values,
    extracted_values,
)
from caes_spiders.fields.asked.named.terms import HINT, NAME, SYNONYM, terms_for
from caes_spiders.fields.candidates import Scorer
from caes_spiders.schema.result import Result

# No pages are labelled for every name that one may ask for, so these weights are stated, not fitted.
# A value is taken where its weights add up to more than zero.
WEIGHTS = {
    NAME: 2, SYNONYM: 1, HINT: 0,
    "product": 4, "byline": 0, "pattern": 6, "attribute": 2, "text": 0,
    "template": 0.5, "label": 0, "element": 0, "meta": -0.5,
    MARKUP: 0, DATA: -0.5,
    "colon": 3, "beside": 1, "own element": 1, "linked time": 1.5, "linked": -1, "with colon": 0.5,
    "content": 1, "late": -0.75, "narrowed": -7, "in a sentence": -2.5, "in furniture": -3, "in link": -2,
    "hidden": -1, "one of several": -5, "wrapped": -0.5, "time": 1,
}  # fmt: skip
SCORER = Scorer({FIELD: WEIGHTS})


def find_named(view: View, result: Result, name: str) -> str | None:
    terms = terms_for(name, view.profile.terms)
    labelled = list(labelled_values(view, terms, FIELD))
    # A pattern for weights in running text takes a "shipping weight" too.
    narrowed = {one.value for one in labelled if "narrowed" in one.features}
    extracted = (
        one for one in extracted_values(result, terms) if one.source != "text" or one.value not in narrowed
    )
    return SCORER.value(
        FIELD, [*labelled, *extracted, *element_values(view.page, terms), *declared_values(view.page, terms)]
    )
