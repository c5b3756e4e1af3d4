"""Which of a page's blocks belong to its labelled text."""

import re
from collections import Counter, defaultdict

import numpy as np

from caes_spiders.page import Page
from caes_spiders.scoring.predictors import Floats

# A Chinese or Japanese character counts as a word.
WORD = re.compile(r"[\u3040-\u30ff\u3400-\u9fff]|[^\W\u3040-\u30ff\u3400-\u9fff]+")
SHINGLE = 4
# A shorter block that stands on the page more often than in the answer is probably also in a menu.
DISTINCTIVE_WORDS = 10


def label_by_text(page: Page, answer: str) -> Floats:
    """Return the share of each block's words that the answer has, in the same company."""
    blocks = [tuple(WORD.findall(block.text.lower())) for block in page.blocks]
    wanted = WORD.findall(answer.lower())
    shingles = set(zip(*(wanted[shift:] for shift in range(SHINGLE)), strict=False))
    lines = {tuple(WORD.findall(line)) for line in re.split(r"[\n|]|: ", answer.lower())}
    stream = [word for block in blocks for word in block]
    found = [
        shingle in shingles for shingle in zip(*(stream[shift:] for shift in range(SHINGLE)), strict=False)
    ]
    covered = np.convolve([*found, False], np.ones(SHINGLE)) > 0
    running = np.concatenate(([0], np.cumsum(covered)))
    sizes = np.array([len(block) for block in blocks])
    shares = (running[np.cumsum(sizes)] - running[np.cumsum(sizes) - sizes]) / np.maximum(sizes, 1)
    company = np.convolve(shares, np.ones(7))[3 : 3 + len(blocks)]
    labels = np.where([bool(block) and block in lines for block in blocks], 1.0, shares)
    labels[sizes == 0] = company[sizes == 0] > 4

    copies = defaultdict(list)
    for index, block in enumerate(blocks):
        if labels[index] and 0 < len(block) < DISTINCTIVE_WORDS:
            copies[block].append(index)
    flat = f" {'  '.join(wanted)} "
    allowed = Counter(
        {block: flat.count(f" {'  '.join(block)} ") for block in copies if len(copies[block]) > 1}
    )
    for block, count in allowed.items():
        labels[sorted(copies[block], key=lambda index: -company[index])[max(count, 1) :]] = 0
    return labels.astype(np.float32)


def label_by_snippets(page: Page, wanted: list[str], unwanted: list[str]) -> Floats:
    """Return 1 or 0 for the blocks that hold a snippet, and NaN for the rest."""
    labels = np.full(len(page.blocks), np.nan, dtype=np.float32)
    for label, snippets in ((0, unwanted), (1, wanted)):
        for snippet in (" ".join(snippet.split()) for snippet in snippets):
            holders = [index for index, block in enumerate(page.blocks) if snippet in block.text]
            if not label or len(holders) == 1:
                labels[holders[:3]] = label
    return labels
