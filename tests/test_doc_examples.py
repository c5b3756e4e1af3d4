"""The manual's Python sessions and commands print what it says that they print."""

import doctest
import shlex
import sys

import pytest

from tests.support.commands import PROJECT
from tests.support.manual import output_not_given

CAES = f'caes() {{ {shlex.quote(sys.executable)} -m caes_spiders "$@"; }}'


def pages_with(language):
    pages = sorted(PROJECT.glob("docs/*.md"))
    return [page for page in pages if f"```{language}\n" in page.read_text(encoding="utf-8")]


@pytest.mark.parametrize("page", pages_with("pycon"), ids=lambda page: page.stem)
def test_the_python_examples_give_their_output(page):
    outcome = doctest.testfile(str(page), module_relative=False, encoding="utf-8")
    assert outcome.attempted
    assert not outcome.failed


@pytest.mark.parametrize("page", pages_with("console"), ids=lambda page: page.stem)
def test_the_commands_run_on_the_sample_web_as_shown(page, tmp_path):
    assert output_not_given(page, tmp_path, CAES) == []


def test_output_that_a_command_does_not_give_is_noticed(tmp_path):
    (page := tmp_path / "page.md").write_text("```console\n$ echo kept 3 of 4\nkept 3\nkept 5\n```")
    assert output_not_given(page, tmp_path) == ["kept 5"]
