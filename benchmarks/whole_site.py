"""The first pages of a generated shop whose sitemaps list a million: `python -m benchmarks.whole_site`."""

import argparse
import gzip
import os
import subprocess
import sys
import tempfile
import threading
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import psutil

from caes_spiders.crawling.sites.sitemaps import MAX_ENTRIES
from caes_spiders.demo import fernhill

MEGABYTE = 1 << 20
SAMPLE_INTERVAL = 0.2


class Shop(ThreadingHTTPServer):
    def __init__(self, size: int) -> None:
        super().__init__(("127.0.0.1", 0), Handler)
        self.size, self.url = size, f"http://127.0.0.1:{self.server_port}"
        self.page = fernhill.answer("/products/cairn-parka", {})[2].replace(fernhill.ORIGIN, self.url)
        self.sitemaps = self.requests = 0

    def answer(self, path: str) -> bytes | None:
        self.requests += 1
        number = path.rpartition("-")[2]
        if path == "/sitemap.xml":
            starts = range(0, self.size, MAX_ENTRIES)
            entries = "".join(
                f"<sitemap><loc>{self.url}/sitemap-products-{n}</loc></sitemap>" for n in starts
            )
            return f"<sitemapindex>{entries}</sitemapindex>".encode()
        if path.startswith("/sitemap-products-"):
            self.sitemaps += 1
            numbers = range(int(number), min(int(number) + MAX_ENTRIES, self.size))
            entries = "".join(f"<url><loc>{self.url}/products/parka-{n}</loc></url>" for n in numbers)
            return gzip.compress(f"<urlset>{entries}</urlset>".encode(), 1)
        if path.startswith("/products/parka-"):
            page = self.page.replace("Cairn Parka", f"Parka {number}").replace(
                "cairn-parka", f"parka-{number}"
            )
            return page.replace("FH-205", f"FH-{number}").encode()
        return fernhill.answer("/pages/about", {})[2].encode() if path == "/" else None


class Handler(BaseHTTPRequestHandler):
    server: Shop

    def do_GET(self) -> None:
        body = self.server.answer(self.path)
        self.send_response(200 if body else 404)
        self.send_header("Content-Length", str(len(body or b"")))
        self.end_headers()
        self.wfile.write(body or b"")

    def log_message(self, *_: object) -> None:
        pass


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.whole_site", description=__doc__)
    parser.add_argument("--listed", type=int, default=1_000_000)
    parser.add_argument("--pages", type=int, default=10_000)
    options = parser.parse_args()
    shop = Shop(options.listed)
    threading.Thread(target=shop.serve_forever, daemon=True).start()
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        # With a cap above the whole shop, nothing bounds the sitemaps that are read.
        command = [sys.executable, "-m", "caes_spiders", "crawl", "--urls", shop.url, "--follow", "site"]
        command += ["--only", "product", "--max-pages", str(2 * options.listed), "-o", f"{folder}/pages/"]
        for setting in ("DOWNLOAD_DELAY=0", f"CLOSESPIDER_ITEMCOUNT={options.pages}", f"JOBDIR={folder}/job"):
            command += ["-s", setting]
        began, first, peak = time.monotonic(), None, 0
        crawl = psutil.Popen(command, env=os.environ | {"CAES_DATA_DIR": name}, stdout=subprocess.DEVNULL)
        while crawl.poll() is None:
            peak = max(peak, crawl.memory_info().rss)
            if first is None and any(folder.glob("pages/*.md")):
                first = time.monotonic() - began
            time.sleep(SAMPLE_INTERVAL)
        kept = sum(1 for _ in folder.glob("pages/*.md"))
        on_disk = sum(path.stat().st_size for path in folder.glob("job/[fl]*.db"))
    print(
        f"{kept:,} products in {time.monotonic() - began:.0f} s, for {shop.requests / kept:.3f} requests each"
    )
    print(f"The first after {first:.1f} s; peak memory {peak / MEGABYTE:.0f} MB")
    print(f"{shop.sitemaps} sitemaps read; the URLs take {on_disk / MEGABYTE:.0f} MB of disk")


if __name__ == "__main__":
    main()
