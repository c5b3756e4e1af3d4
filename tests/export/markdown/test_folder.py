import zipfile

import pytest

from caes_spiders.export.columns import Layout
from caes_spiders.export.files import write_feed
from caes_spiders.export.markdown.folder import MarkdownFolder
from caes_spiders.export.markdown.page_files import file_name
from caes_spiders.schema.pages import CrawledPage

SITE = "https://docs.example"


def page(path, markdown="Text.", **values):
    return CrawledPage(url=SITE + path, title=f"Page {path}", markdown=markdown, **values)


def crawled(folder, pages, drops=(), crawl="docs"):
    feed = MarkdownFolder(folder, Layout(), crawl)
    for one in pages:
        feed.add(one)
    for path, reason in drops:
        feed.add_drop(SITE + path, reason, "")
    doubtful = feed.remove_gone()
    feed.close()
    return doubtful


def text_of(folder, path):
    file = folder / file_name(page(path))
    return file.read_text() if file.exists() else None


def test_links_lead_to_the_folder_s_own_files_except_in_code(tmp_path):
    code = f"`[b]({SITE}/guide/b)`\n\n```\n[b]({SITE}/guide/b)\n```"
    links = f"[b]({SITE}/guide/b#use) \\` [old]({SITE}/old) [away]({SITE}/c)"
    target = page("/guide/b", redirected_from=[f"{SITE}/old"], summary="How to\n[use] it.")
    crawled(tmp_path, [page("/a", f"{links}\n\n{code}"), target])
    name = file_name(target)
    assert text_of(tmp_path, "/a").endswith(f"[b]({name}#use) \\` [old]({name}) [away]({SITE}/c)\n\n{code}\n")
    index = (tmp_path / "llms.txt").read_text()
    assert index.startswith("# docs.example\n\n> ")
    assert index.endswith(f"## docs.example/guide\n\n- [Page /guide/b]({name}): How to \\[use\\] it.\n")


def test_a_later_crawl_removes_only_its_own_files_of_pages_that_are_gone(tmp_path):
    paths = ["/kept", "/deleted", "/unlinked", "/down", "/edited"]
    crawled(tmp_path, [page(path, f"[x]({SITE}/deleted)") for path in paths])
    crawled(tmp_path, [page("/other")], crawl="another")
    (tmp_path / file_name(page("/edited"))).write_text("My notes")
    (tmp_path / "mine.md").write_text("Mine")
    crawled(tmp_path, [page("/kept")], [("/deleted", "not_found"), ("/down", "http_error")])
    assert [path for path in [*paths, "/other"] if not text_of(tmp_path, path)] == ["/deleted", "/unlinked"]
    assert (text_of(tmp_path, "/edited"), (tmp_path / "mine.md").read_text()) == ("My notes", "Mine")
    assert text_of(tmp_path, "/down").endswith(f"[x]({SITE}/deleted)\n")
    assert "deleted" not in (tmp_path / "llms.txt").read_text()


def test_a_site_that_seems_to_have_lost_most_pages_keeps_its_files(tmp_path):
    crawled(tmp_path, [page(f"/{n}") for n in range(9)])
    assert (crawled(tmp_path, [page("/0")]), len(list(tmp_path.glob("*.md")))) == (8, 9)


@pytest.mark.parametrize("name", ["llms.txt", "../outside.md"])
def test_a_file_of_the_user_s_is_left_alone_whatever_the_manifest_says(tmp_path, name):
    crawled(folder := tmp_path / "out", [page("/a"), page("/b")])
    manifest, own = folder / ".caes.json", file_name(page("/b"))
    manifest.write_text(manifest.read_text().replace(own, name))
    (folder / name).write_text(text := text_of(folder, "/b"))
    crawled(folder, [page("/a")])
    assert (folder / name).read_text() == text


def test_a_zip_holds_the_files_and_their_index(tmp_path):
    write_feed([page("/a")], tmp_path / "docs.zip")
    assert zipfile.ZipFile(tmp_path / "docs.zip").namelist() == [file_name(page("/a")), "llms.txt"]
