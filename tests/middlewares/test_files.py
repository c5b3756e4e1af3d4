from tests.support import pdfs
from tests.support.commands import caes_json, crawl


def test_a_crawl_keeps_pdfs_and_text_files_and_says_why_it_drops_others(serve):
    def file(content_type, body):
        return 200, {"Content-Type": content_type}, body

    site = serve({
        "/prices": file("application/octet-stream", pdfs.price_list()),
        "/scan.pdf": file("application/pdf", pdfs.pdf(pdfs.PICTURE)),
        "/guide.md": file("text/plain", "# Descaling\n\nUse *citric* acid."),
        "/notes": file("text/plain; charset=latin-1", "Café notes\n\nMilk first.".encode("latin-1")),
    })  # fmt: skip
    done = crawl(urls=site.urls())
    assert done.titles == ["Café notes", "Descaling", "Kitchen goods"]
    assert done.drops == {f"{site.url}/scan.pdf": "scanned"}
    assert [hit["url"] for hit in caes_json("find", "teapot")] == [f"{site.url}/prices"]
