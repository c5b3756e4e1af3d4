import pytest

from tests.support.books import address, book
from tests.support.stored import store_run


@pytest.fixture
def books(database):
    """A knowledge base, on each kind of database, with three pages of the bookshop."""
    store_run(database, {address(n): book(n) for n in (1, 2, 3)}, "books")
    return database
