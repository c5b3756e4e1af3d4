from contextlib import closing

import pytest

from caes_spiders.store.database import Database


@pytest.fixture
def sqlite():
    with closing(Database()) as opened:
        yield opened
