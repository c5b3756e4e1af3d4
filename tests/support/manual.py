"""Runs the console blocks of a page of the manual, and finds the output that they no longer give.

As a script it uses the `caes` on PATH and only the standard library, so it can try any install.
"""

import re
import subprocess
import sys
from pathlib import Path

TIMES_AND_RULES = re.compile(r"\d{4}-\d\d-\d\d([T ]\d\d:\d\d)?|─")


def words_by_line(lines):
    return [words for line in lines if (words := TIMES_AND_RULES.sub("", line).split())]


def is_within(shown, printed):
    """The manual may leave columns out."""
    rest = iter(printed)
    return all(word in rest for word in shown)


def output_not_given(page, folder, prelude=""):
    """Run the blocks in order, as a reader would, and return the lines that they show but do not print."""
    blocks = re.findall(r"```console\n(.*?)```", page.read_text(encoding="utf-8"), re.DOTALL)
    assert blocks, f"{page} has no console block"
    missing = []
    for lines in map(str.splitlines, blocks):
        commands = [line[2:] for line in lines if line.startswith("$ ")]
        fetching = (one for one in commands if re.search(r"caes (crawl|map|watch add) ", one))
        assert all(re.search(r"--engine demo|sample\.test", one) for one in fetching)
        done = subprocess.run(
            ["bash", "-ec", "\n".join([prelude, *commands])],
            cwd=folder,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            encoding="utf-8",
        )
        assert done.returncode == 0, done.stdout
        printed = words_by_line(done.stdout.splitlines())
        shown = words_by_line(line for line in lines if not line.startswith("$ "))
        missing += [" ".join(words) for words in shown if not any(is_within(words, one) for one in printed)]
    return missing


if __name__ == "__main__":
    if missing := output_not_given(Path(sys.argv[1]), Path.cwd()):
        sys.exit("\n".join(["These lines were not printed:", *missing]))
