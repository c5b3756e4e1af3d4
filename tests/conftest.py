import os

import pytest
from hypothesis import HealthCheck, settings

pytest_plugins = ["tests.support.servers", "tests.support.oscar_shop"]

settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    max_examples=60,
    database=None,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")


@pytest.fixture(scope="session", autouse=True)
def clean_environment(tmp_path_factory):
    """Keep the developer's own keys, database and models away from fixtures of every scope."""
    with pytest.MonkeyPatch.context() as patch:
        for name in [name for name in os.environ if name.startswith("CAES_") and name != "CAES_BROWSER_PATH"]:
            patch.delenv(name)
        patch.setenv("CAES_DATA_DIR", str(tmp_path_factory.mktemp("data")))
        yield


@pytest.fixture(autouse=True)
def data_folder(tmp_path, monkeypatch):
    """Give each test, and the commands that it starts, an empty data folder."""
    monkeypatch.setenv("CAES_DATA_DIR", str(tmp_path / "data"))
    return tmp_path / "data"


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport():
    """CI installs every browser and server, so a skip there is a failure."""
    report = yield
    if os.environ.get("CI") and report.skipped and not hasattr(report, "wasxfail"):
        report.outcome, report.longrepr = "failed", f"Skipped in CI: {report.longrepr}"
    return report
