from types import SimpleNamespace

from caes_spiders.crawling.engines import site
from caes_spiders.page import Page
from caes_spiders.schema.profile import Profile


def test_a_lone_result_is_found_although_its_lines_look_like_a_list(monkeypatch):
    monkeypatch.setattr(site, "find_records", lambda _: [{"url": None}, {"url": None}])
    html = '<main><h3><a href="/p/1">Alder Teapot</a></h3><p>£12.50</p><p>In stock</p></main>'
    search = SimpleNamespace(query="Teapot Alder", profile=Profile())
    assert site.result_urls(Page(html, "http://shop.example/search"), search) == ["http://shop.example/p/1"]
