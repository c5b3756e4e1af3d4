"""The time and memory of `match_offers` at size: `python -m benchmarks.matching CORPUS`."""

import argparse
import re
import resource
import time
from collections.abc import Iterator
from itertools import count, islice
from pathlib import Path

from caes_spiders import match_offers
from caes_spiders.training.corpus import Corpus

SIZES = (10_000, 100_000)
WITH_DIGITS = re.compile(r"\b[a-z]+\d\w*")


def offers_from(corpus: Corpus) -> Iterator[dict[str, str]]:
    """Yield the real titles over and over, each time with other model numbers and as other shops' offers."""
    rows = corpus.rows("offers")
    for turn in count():
        shifted = str.maketrans("0123456789", "".join(str((digit + turn) % 10) for digit in range(10)))
        for row in rows:
            name = WITH_DIGITS.sub(lambda code, table=shifted: code[0].translate(table), row["title"])
            yield {"name": name, "site": f"{row['site']}-{turn}"}


if __name__ == "__main__":
    parser = argparse.ArgumentParser(prog="python -m benchmarks.matching", description=__doc__)
    parser.add_argument("corpus", type=Path)
    corpus = Corpus(parser.parse_args().corpus)
    for size in SIZES:
        offers = list(islice(offers_from(corpus), size))
        start = time.process_time()
        products = match_offers(offers)
        seconds = time.process_time() - start
        peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024
        print(
            f"{size:,} offers, {len(products):,} products: {seconds:.1f} s of CPU, {peak:.0f} MB at the peak"
        )
