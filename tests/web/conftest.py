import pytest
from fastapi.testclient import TestClient

from caes_spiders.web.app import create_app


@pytest.fixture
def client():
    with TestClient(create_app(), "http://localhost") as client:
        client.database = client.app.state.caes.database
        yield client
