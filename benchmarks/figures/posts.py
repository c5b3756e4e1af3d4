"""The posts of forum pages."""

from collections.abc import Iterator

from benchmarks.figures import Figure, Run, mean_figure
from caes_spiders.training.scores import words, words_f1


def figures(run: Run) -> Iterator[Figure]:
    threads = [(e, result) for e, result in run.results("content") if e.labels["page_type"] == "forum"]
    pages = []
    for example, result in threads:
        text = " ".join(post["text"] for post in result.posts)
        score = words_f1(words(text), words(example.labels["text"]))
        pages.append((score, example, f"{len(result.posts)} posts, typed {result.page_type}"))
    yield mean_figure("posts", pages)
    for name in ("author", "published"):
        found = [(post[name] is not None, e, "") for e, result in threads for post in result.posts]
        yield mean_figure(f"posts with {name}", found)
    # Many labels name each post's author before its text.
    named = [
        (post["author"] in example.labels["text"], example, post["author"])
        for example, result in threads
        if example.labels.get("author") and example.labels["text"].startswith(example.labels["author"])
        for post in result.posts
        if post["author"] and post["text"][:40] in example.labels["text"]
    ]
    yield mean_figure("posts' authors that the label names", named)
