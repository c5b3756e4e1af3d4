"""Why a page was dropped, in plain words and with advice."""

from typing_extensions import TypedDict

from caes_spiders.text.data import load_data


class Explanation(TypedDict):
    cause: str
    advice: str


def explain_drop(reason: str) -> Explanation:
    known = load_data("screens")["drops"]
    cause, advice = known.get(reason, known["other"])
    return {"cause": cause, "advice": advice}
