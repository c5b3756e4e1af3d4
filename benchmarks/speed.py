"""CPU time of `extract()` beside its peers, and how it grows: `python -m benchmarks.speed CORPUS`."""

import argparse
import os
import random
import statistics
import subprocess
import sys
import time
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from importlib import import_module
from importlib.util import find_spec
from pathlib import Path

from resiliparse.extract.html2text import extract_plain_text

from caes_spiders import extract
from caes_spiders.training.corpus import Corpus

SETS = ("content", "news", "shops")
# These are not timed: they load the models, and the word lists of the commoner languages.
WARMING_PAGES = 30
LIKE_A_PEER = ("text", "title", "author", "published", "page_type")
FIRST_RESULT = "from caes_spiders import extract; extract('<h1>Kettle</h1><p>Only 19.90 EUR, in stock.</p>')"


TOOLS = {
    "CaES": extract,
    "CaES, text, byline and type": partial(extract, want=LIKE_A_PEER),
    "Resiliparse": lambda html, url: extract_plain_text(html, main_content=True),
}
# rs-trafilatura has a wheel only for Python 3.12, so it is measured where it is installed.
PEERS = [name for name in ("rs-trafilatura", "trafilatura") if find_spec(name.replace("-", "_"))]


def by_peer(name: str, html: str, url: str | None) -> None:
    import_module(name.replace("-", "_")).extract(html, url=url)


def cpu_time(work: Callable[..., object], *arguments: object) -> float:
    start = time.process_time()
    work(*arguments)
    return time.process_time() - start


def sample(corpus: Corpus, count: int) -> list[tuple[str, str | None]]:
    """Return equally many pages of each set, at most `count`, in a mixed order."""
    chance = random.Random(0)
    sets = [[example for example in corpus.examples(name) if not example.unread] for name in SETS]
    count = min(count, *map(len, sets))
    examples = [example for examples in sets for example in chance.sample(examples, count)]
    chance.shuffle(examples)
    return [(example.html(), example.url) for example in examples]


def time_in_turns(name: str, peers: list[str], pages: list[tuple[str, str | None]]) -> list[float]:
    """Return a tool's time, then each peer's. They take turns, so that a busy moment hits them all.

    Each tool reads the pages in a process of its own, where no earlier pass has filled a cache for it.
    """
    tools = [TOOLS[name], *(partial(by_peer, peer) for peer in peers)]
    for page in pages[:WARMING_PAGES]:
        for tool in tools:
            tool(*page)
    times = [[cpu_time(tool, *page) for tool in tools] for page in pages[WARMING_PAGES:]]
    return list(map(statistics.fmean, zip(*times, strict=True)))


def compare_peers(peers: list[str], pages: list[tuple[str, str | None]]) -> None:
    size = statistics.fmean(len(html.encode()) for html, _ in pages[WARMING_PAGES:])
    print(f"{len(pages) - WARMING_PAGES} pages of {size / 1000:.0f} kB on average")
    with ProcessPoolExecutor(1, max_tasks_per_child=1) as processes:
        for name in TOOLS:
            own, *others = processes.submit(time_in_turns, name, peers, pages).result()
            ratios = "".join(
                f"{other / own:7.2f} x {peer}" for peer, other in zip(peers, others, strict=True)
            )
            print(f"{name:<32}{1000 * own:6.1f} ms a page{ratios}")


def grown_pages(count: int) -> dict[str, str]:
    card = (
        '<li class="card"><img src="/{0}.jpg"><h3><a href="/p/{0}">Kettle {0}</a></h3><b>{0}.90 EUR</b></li>'
    )
    paragraph = "<p>Paragraph {0} tells how kettle {0} boiled its water, and why that took so long.</p>"
    row = "<tr><th>Measure {0}</th><td>{0} mm</td></tr>"
    return {
        "list": f"<h1>Kettles</h1><ul>{''.join(map(card.format, range(count)))}</ul>",
        "article": f"<h1>On kettles</h1><article>{''.join(map(paragraph.format, range(count)))}</article>",
        "product": f"<h1>Kettle</h1><b>19.90 EUR</b><table>{''.join(map(row.format, range(count)))}</table>",
    }


def show_growth() -> None:
    names = ["product", "records", "attributes", "summary", "review", "media"]
    for (kind, small), large in zip(grown_pages(500).items(), grown_pages(5000).values(), strict=True):
        usual, tenfold = (
            min(cpu_time(extract, html, None, None, names) for _ in range(3)) for html in (small, large)
        )
        print(f"{kind} of 5,000 parts: {tenfold / usual:.1f} x the time for 500")


def show_start() -> None:
    commands = {
        "import and first result": ["-c", FIRST_RESULT],
        "caes --help": ["-m", "caes_spiders", "--help"],
        "import trafilatura": ["-c", "import trafilatura"],
    }
    for name, command in commands.items():
        print(f"{name}: {min(process_time(command) for _ in range(3)):.2f} s")


def process_time(command: list[str]) -> float:
    """Return the CPU time of a new Python process."""
    before = os.times()
    subprocess.run([sys.executable, *command], check=True, capture_output=True)
    after = os.times()
    return after.children_user + after.children_system - before.children_user - before.children_system


if __name__ == "__main__":
    parser = argparse.ArgumentParser(prog="python -m benchmarks.speed", description=__doc__)
    parser.add_argument("corpus", type=Path)
    parser.add_argument("--pages", type=int, default=90, help="how many to take from each set")
    parser.add_argument("--peers", nargs="+", choices=PEERS, default=PEERS)
    arguments = parser.parse_args()
    compare_peers(arguments.peers, sample(Corpus(arguments.corpus), arguments.pages))
    show_growth()
    show_start()
