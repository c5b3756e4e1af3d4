"""The manual's Python sessions print what it says that they print."""

import doctest

import pytest

from tests.support.commands import PROJECT


@pytest.mark.parametrize(
    "name", ["architecture", "comparing", "extractors", "lists", "text", "products", "output"]
)
def test_the_examples_give_their_output(name):
    outcome = doctest.testfile(str(PROJECT / f"docs/{name}.md"), module_relative=False, encoding="utf-8")
    assert outcome.attempted
    assert not outcome.failed
