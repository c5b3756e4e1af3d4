"""Small pages of kinds that break other extractors. Each line of cases/*.jsonl is one."""

import json
import re
from dataclasses import asdict
from decimal import Decimal
from pathlib import Path

import pytest

from caes_spiders import extract

FILES = sorted((Path(__file__).parents[1] / "cases").glob("*.jsonl"))
CASES = [json.loads(line) for file in FILES for line in file.read_text(encoding="utf-8").splitlines()]


def value_at(value, path):
    for step in path.split("."):
        value = len(value) if step == "#" else value[int(step) if step.isdigit() else step]
    return value


def squeezed(*texts):
    return tuple(re.sub(r"\W", "", text.lower()) for text in texts)


@pytest.mark.parametrize("case", CASES, ids=[case["name"] for case in CASES])
def test_a_hard_case_gives_the_expected_values(case):
    html = case["html"].encode(case["encoding"]) if "encoding" in case else case["html"]
    result = asdict(extract(html, url=case["url"], extractors=case["extractors"]))
    for path, expected in case["expect"].items():
        if path in ("text:has", "markdown:has", "article.body:has"):
            assert [
                text for text in expected if text not in value_at(result, path.removesuffix(":has"))
            ] == []
        elif path in ("text:lacks", "markdown:lacks"):
            assert [text for text in expected if text in result[path.removesuffix(":lacks")]] == []
        elif path == "attributes:has":
            found = {squeezed(attribute["name"], attribute["value"]) for attribute in result["attributes"]}
            assert {squeezed(*pair) for pair in expected} <= found
        elif path.endswith("price") and expected is not None:
            assert Decimal(value_at(result, path)) == Decimal(expected), path
        else:
            assert value_at(result, path) == expected, path
