"""Each compiled twin gives what its Python function gives."""

import dataclasses
import json
import os
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from caes_spiders import extract, kernel
from caes_spiders.page import Inside, Page
from caes_spiders.page.measures import CHARACTER_KINDS, character_table
from caes_spiders.page.tree import encoded, parse
from caes_spiders.page.walk import TooLargeError
from caes_spiders.text.stems import caseless

TWINS = kernel.load_twins()
pytestmark = pytest.mark.skipif(TWINS is None, reason="the kernel is not built: install with a C compiler")

CASES = sorted(map(str, (Path(__file__).parents[1] / "cases").glob("*.jsonl")))
MARKUP = (
    "<div>|</div>|<p>|</p>|<b>|</b>|<a href=/>|</a>|<span>|</span>|<br>|<wbr>|<pre>|</pre>|<code>|<table>|<td>|<li>|"
    "<svg viewBox=1>|<foreignObject xlink:href=a>|"
    "<svg>|</svg>|<x:Y>|<noscript>|</noscript>|<template>|</template>|<select>|</select>|<meta name=a>|<!---->|<?a?>|"
    "<script>a</script>|<script type=math/tex>x</script>|<h1 class='mainNav XMLHttp a-b x'>|</h1>|<i hidden>|</i>|"
    "<nav id=topNav aria-hidden='t rue' rel>|<s style='DISPLAY : none'>|<u style=line-through class=''>|<u class>|"
    "word|Two  words.|9,90 €|日本語|😀|e\u0301| |\n|\xa0|\u200b|\x1c|<em data-caes-box='1 2 3 4 3'>|<em itemType=a>"
)
ROOTS = st.sampled_from(["", "<html data-caes-box='0 0 9 9 0'>"])
PAGES = st.builds(str.join, st.just(""), st.lists(st.sampled_from(MARKUP.split("|")), max_size=40))
SCRAPS = (
    '<|<|<|</|>|>|/>| | |\n|=|="|"|\'|a|div|b|br|B|html|p|x-1|:|script|ScRiPt|style|<script>|</script>|<!--|-->|--!>|-|'
    f'\0|é|<a|<div|<img| a="b"| a="b" a="b" a="b" a="b"|{"c" * 29}|{"c" * 299}|{" d" * 49}'
)
TEXTS = st.text("abzAZİ ΣßЖ09_.,-!\n\t\xa0\xadé\u0301€日本ーक\u093f😀", max_size=30)
CASED = "aA!biIİıΣσς日"


def plain(value):
    """Return a value in a form that `==` compares whole, with the types of its arrays."""
    if isinstance(value, np.ndarray):
        return value.dtype, value.shape, value.tolist()
    if dataclasses.is_dataclass(value):
        return [plain(getattr(value, field.name)) for field in dataclasses.fields(value)]
    if isinstance(value, dict):
        return plain(list(value.items()))
    is_sequence = isinstance(value, list | tuple | memoryview | TWINS.AttributeList)
    return list(map(plain, value)) if is_sequence else getattr(value, "mem_id", value)


def agree(name, *arguments, read=plain):
    assert read(getattr(TWINS, name)(*arguments)) == read(kernel.IN_PYTHON[name](*arguments))


def test_every_twin_is_compared_here():
    source = Path(__file__).read_text(encoding="utf-8")
    assert [name for name in kernel.IN_PYTHON if f'agree("{name}"' not in source] == []


@settings(max_examples=300)
@given(ROOTS, PAGES)
@example("", "<br>" * 17_000 + "x")
def test_a_page_is_read_alike(root, html):
    page = Page(root + html)
    outline = page.outline
    agree("walk", page.root)
    agree("flag_shares", outline, Inside.COUNT)
    agree("node_tokens", outline, page.class_names, np.arange(len(outline.tags)) % 5 > 0)
    agree("short_texts", outline, list(range(len(outline.tags))), 2)
    agree("shown_runs", outline.runs[1:], page.line_starts, 1, 6)
    agree("path_numbers", outline.parents, outline.tags)
    agree("places_by_value", outline.tags)
    agree("numbered", outline.classes)
    agree("as_array", outline.parents)
    for css in ("p, svg, a", "meta", "foreignobject", "[href]", "[itemtype], [class], [viewbox]", "p > b"):
        agree("matching", page.root, css)
        agree("matching", page.element(len(outline.tags) // 2).raw, css)


@pytest.mark.parametrize("html", ["<div>" * 2100, "<br>" * 200_000], ids=["deep", "long"])
def test_the_compiled_walk_keeps_the_limits(html):
    with pytest.raises(TooLargeError):
        TWINS.walk(parse(encoded(html)))


@settings(max_examples=500)
@given(st.text("abAB-_1 \xa0é", max_size=20), st.text("abAB- ", max_size=12), st.sampled_from([0, 30, 150]))
def test_names_are_hashed_alike(classes, name, padding):
    page = Page(f"<p class='{'x' * padding}{classes}' id='{name}{'y' * padding}' onclick='{name}'>a")
    agree("node_tokens", page.outline, page.class_names, np.ones(len(page.outline.tags), dtype=bool))


def test_a_source_is_scanned_alike():
    chance, scraps = np.random.default_rng(0), np.array(SCRAPS.encode().split(b"|"), dtype=object)
    for _ in range(20_000):
        agree("other_tags", b"".join(chance.choice(scraps, chance.integers(20))))


@settings(max_examples=200)
@given(st.lists(TEXTS.filter(bool), max_size=5))
def test_texts_are_read_alike(texts):
    agree("count_characters", texts, character_table(), len(CHARACTER_KINDS))
    agree("buckets_of", texts)
    agree("hashed_words", [*texts, "long" * 30, "a\ud800"], 200)
    agree("hashed_words", texts, 5)
    for text in texts:
        agree("lowered", text)
        agree("folded", text)
        agree("unmarked_words", text)
        agree("utf8", f"{'a' * 20}{text}{'b' * 40}{text}\ud800")
        agree("utf8", f"{'a' * 20}{text}")


def test_every_character_is_read_alike():
    for character in map(chr, [*range(0x10000), *range(0x10000, 0x110000, 97)]):
        agree("lowered", f"A{character}")
        agree("folded", f"a{character}b")
        agree("unmarked_words", f"a{character}b")
        agree("utf8", character)
        agree("plain_string", f"a\n{character}")
        assert TWINS.Stems([f"a{caseless(character)}"]).occur_in(f"A{character}")


@settings(max_examples=300)
@given(st.text("abeiouyáéíóúýаяыиіеоуюsssжx", max_size=12))
def test_words_are_stemmed_alike(word):
    agree("stem", word)


@settings(max_examples=300)
@given(st.lists(st.text(CASED, max_size=12)), st.lists(st.text(CASED, min_size=1, max_size=4), max_size=6))
def test_texts_with_stems_are_found_alike(texts, stems):
    agree("Stems", stems, read=lambda found: (found.holders(texts), list(map(found.occur_in, texts))))


def test_elements_whose_attributes_differ_only_at_their_start_are_told_apart():
    html = "".join(f"<p {name}={n % 7}-and-one-ending>a" for n in range(30) for name in ("id", "class"))
    agree("walk", Page(html + "".join(f"<p a{n} b{n}=''>a" for n in range(2000))).root)


@pytest.mark.parametrize("kind", [bool, np.uint8, np.intp, np.float32, np.float64])
@pytest.mark.parametrize("count", [0, 1, 50])
def test_stretches_are_summed_alike(count, kind):
    chance = np.random.default_rng(0)
    stretches = [tuple(chance.integers(count + 1, size=(2, size))) for size in (0, 3, 80)]
    agree("stretch_sums", (chance.random(count) * 99).astype(kind), stretches)


@pytest.mark.parametrize("cell", [np.float32, np.float64])
@pytest.mark.parametrize(("count", "depth"), [(0, 2), (1, 6), (65, 1), (300, 7)])
def test_trees_score_alike(count, depth, cell):
    chance = np.random.default_rng(0)
    model = {
        "split_features": chance.integers(9, size=50),
        "split_thresholds": chance.integers(5, size=50).astype(np.float32),
        "tree_splits": chance.integers(50, size=(2**depth - 1, 20)),
        "tree_values": chance.normal(size=(20, 2**depth)).astype(np.float32),
    }
    rows = chance.choice([0, 1, 2, 2 + 1e-9, 3.5, np.nan, np.inf], size=(count, 9)).astype(cell)
    agree("leaf_sums", model, rows)
    agree("leaf_sums", model, np.asfortranarray(rows))
    with pytest.raises(IndexError):
        TWINS.leaf_sums(model, rows[:, :5])


def test_results_are_the_same_without_the_kernel():
    script = """
import dataclasses, fileinput, json
from caes_spiders import extract, kernel
assert kernel.load_twins() is None
cases = map(json.loads, fileinput.input(encoding="utf-8"))
print(json.dumps([dataclasses.asdict(extract(case["html"], case["url"])) for case in cases]))
"""
    without = subprocess.check_output(
        [sys.executable, "-c", script, *CASES], env=os.environ | {"CAES_KERNEL": "off"}
    )
    cases = [json.loads(line) for file in CASES for line in Path(file).read_bytes().splitlines()]
    assert [dataclasses.asdict(extract(case["html"], case["url"])) for case in cases] == json.loads(without)


def test_a_kernel_built_from_other_sources_is_not_used(monkeypatch, caplog):
    monkeypatch.setattr(kernel, "sources_checksum", lambda: TWINS.BUILT_FROM + 1)
    assert kernel.load_twins.__wrapped__() is None
    assert "out of date" in caplog.text
