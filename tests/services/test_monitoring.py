from fastapi.testclient import TestClient
from prometheus_client.parser import text_string_to_metric_families

from caes_spiders.store import runs
from caes_spiders.web.app import create_app


def test_the_server_tells_its_health_and_its_runs():
    with TestClient(create_app(), "http://localhost") as client:
        with client.app.state.caes.database.write() as connection:
            runs.report_progress(connection, runs.start_run(connection, None, "kettles", {}), 7)
        assert client.get("/health").json() == {"status": "ok", "database": True}
        families = text_string_to_metric_families(client.get("/metrics").text)
    figures = {sample.name: sample.value for family in families for sample in family.samples}
    assert [figures[f"caes_{name}"] for name in ("runs_active", "pages_found", "workers")] == [1, 7, 0]
