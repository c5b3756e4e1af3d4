"""The SearXNG engine against a real server, whose only source is a local table."""

import os
import sqlite3
from contextlib import closing
from pathlib import Path

import yaml

from tests.support import pages
from tests.support.commands import crawl
from tests.support.loopback import free_port
from tests.support.servers import program, running


def searx_settings(folder, port, rows):
    with closing(sqlite3.connect(folder / "index.db")) as index, index:
        index.execute("create virtual table p using fts5(url, title, content)")
        index.executemany("insert into p values (?, ?, ?)", rows)
    settings = yaml.safe_load(Path("/usr/share/doc/searx/examples/settings.yml").read_text())
    settings["server"] |= {"port": port, "bind_address": "127.0.0.1", "secret_key": "only for this test"}
    source = {"name": "local", "shortcut": "l", "engine": "sqlite", "database": str(folder / "index.db")}
    source |= {"result_template": "default.html", "categories": "general"}
    settings["engines"] = [source | {"query_str": "select url, title, content from p where p match :query"}]
    (folder / "settings.yml").write_text(yaml.safe_dump(settings))
    return str(folder / "settings.yml")


def test_a_real_searx_is_paged_through(serve, tmp_path):
    command, port = program("searx-run", "searx"), free_port()
    shop = serve({f"/{n}": pages.product(f"Kettle K{n}") for n in range(14)})
    rows = [(f"{shop.url}/{n}", f"Kettle K{n}", "kettle") for n in range(14)]
    environment = {"PATH": os.environ["PATH"], "SEARX_SETTINGS_PATH": searx_settings(tmp_path, port, rows)}
    with running([command], port, env=environment):
        settings = {"CAES_SEARXNG_URL": f"http://127.0.0.1:{port}", "CAES_ALLOW_PRIVATE_HOSTS": 1}
        found, nothing = crawl(q="kettle", max_results=12, **settings), crawl(q="zebra", **settings)
    assert sorted(item["rank"] for item in found.items) == list(range(1, 13))
    assert (nothing.status, nothing.items, nothing.last_line) == (0, [], "The search has no results.")
