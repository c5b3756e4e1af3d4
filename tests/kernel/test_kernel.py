"""Each compiled loop gives what its Python function gives."""

import dataclasses
import json
import os
import subprocess
import sys
from importlib import import_module
from pathlib import Path

import numpy as np
import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from caes_spiders import extract, kernel
from caes_spiders.page import Inside, Page
from caes_spiders.page.measures import CHARACTER_KINDS, character_table
from caes_spiders.page.tree import encoded, parse
from caes_spiders.text.stems import caseless

pytestmark = pytest.mark.skipif(
    not kernel.is_built(), reason="the kernel is not built: install with a C compiler"
)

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
    "<i>|</i>|<em |</em>|</e|"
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
    is_sequence = isinstance(value, list | tuple | memoryview) or type(value).__name__ == "Cursor"
    return list(map(plain, value)) if is_sequence else getattr(value, "mem_id", value)


def compiled(name):
    return getattr(import_module(kernel.IN_PYTHON[name].__module__), name)


def agree(name, *arguments, read=plain):
    assert compiled(name) is not kernel.IN_PYTHON[name]
    assert read(compiled(name)(*arguments)) == read(kernel.IN_PYTHON[name](*arguments))


def test_every_compiled_loop_is_compared_here():
    source = Path(__file__).read_text(encoding="utf-8")
    assert [name for name in kernel.IN_PYTHON if f'agree("{name}"' not in source] == []


@settings(max_examples=300)
@given(ROOTS, PAGES)
@example("", "<br>" * 17_000 + "x")
def test_a_page_is_read_alike(root, html):
    page = Page(root + html)
    outline = page.outline
    agree("walk", page.root)
    openings = [block.start for block in page.blocks]
    agree("bit_shares", outline.runs, outline.run_nodes, outline.flags, openings, Inside.COUNT)
    agree("node_tokens", outline, page.class_names, np.arange(len(outline.tags)) % 5 > 0)
    agree("path_numbers", outline.parents, outline.tags)
    agree("places_by_value", outline.tags)
    agree("numbered", outline.classes)
    agree("as_array", outline.parents)
    agree("subtree_bits", outline.parents, outline.flags, [node % 3 > 0 for node in range(len(outline.tags))])


@pytest.mark.parametrize("html", ["<div>" * 2100, "<br>" * 200_000], ids=["deep", "long"])
def test_the_compiled_walk_keeps_the_limits(html):
    assert compiled("walk")(parse(encoded(html))) is None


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
        agree("unmarked_words", text)


def test_every_character_is_read_alike():
    for character in map(chr, [*range(0x10000), *range(0x10000, 0x110000, 97)]):
        agree("unmarked_words", f"a{character}b")
        assert compiled("Stems")([f"a{caseless(character)}"]).occur_in(f"A{character}")


@settings(max_examples=300)
@given(st.text("abeiouyáéíóúýаяыиіеоуюsssжx 1²", max_size=22), st.booleans())
def test_words_are_stemmed_alike(text, with_numbers):
    agree("stems_of", text, None, with_numbers)


@settings(max_examples=300)
@given(st.lists(st.text(CASED, max_size=12)), st.lists(st.text(CASED, min_size=1, max_size=4), max_size=6))
def test_texts_with_stems_are_found_alike(texts, stems):
    agree("Stems", stems, read=lambda found: (found.holders(texts), list(map(found.occur_in, texts))))


def test_elements_whose_attributes_differ_only_at_their_start_are_told_apart():
    html = "".join(f"<p {name}={n % 7}-and-one-ending>a" for n in range(30) for name in ("id", "class"))
    agree("walk", Page(html + "".join(f"<p a{n} b{n}=''>a" for n in range(2000))).root)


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
        compiled("leaf_sums")(model, rows[:, :5])


def test_results_are_the_same_without_the_kernel():
    script = """
import dataclasses, fileinput, json
from caes_spiders import extract, kernel
assert not kernel.is_built()
cases = map(json.loads, fileinput.input(encoding="utf-8"))
print(json.dumps([dataclasses.asdict(extract(case["html"], case["url"])) for case in cases]))
"""
    without = subprocess.check_output(
        [sys.executable, "-c", script, *CASES], env=os.environ | {"CAES_KERNEL": "off"}
    )
    cases = [json.loads(line) for file in CASES for line in Path(file).read_bytes().splitlines()]
    assert [dataclasses.asdict(extract(case["html"], case["url"])) for case in cases] == json.loads(without)


@pytest.mark.parametrize("part", [kernel.TWINS, *kernel.PARTS.values()])
def test_a_kernel_built_from_other_sources_is_not_used(part, monkeypatch, caplog):
    read = kernel.read
    monkeypatch.setattr(kernel, "read", lambda file: read(file) + "# changed" * (file == "typed.pxi"))
    assert kernel.load_part.__wrapped__(part) is None
    assert "out of date" in caplog.text


def test_a_kernel_that_was_never_built_is_passed_over_in_silence(tmp_path, monkeypatch, caplog):
    monkeypatch.setattr(kernel, "FOLDER", tmp_path / "in.egg")
    assert kernel.load_part.__wrapped__("walk") is None
    assert not caplog.text


def test_the_kernel_is_found_before_anything_else_is_imported():
    script = "from caes_spiders.kernel import is_built; assert is_built()"
    subprocess.run([sys.executable, "-c", script], check=True)
