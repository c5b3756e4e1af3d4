"""A sample of spotted entities to label, and what spotting costs: `python -m benchmarks.entities CORPUS`."""

import argparse
import random
import time
from dataclasses import replace
from pathlib import Path

from caes_spiders import Profile, extract
from caes_spiders.classify.view import View
from caes_spiders.extraction.stages import categorize, locate
from caes_spiders.fields.entities import find_entities
from caes_spiders.fields.entities.gazetteer import gazetteer_of
from caes_spiders.fields.entities.named_entities import spellings
from caes_spiders.schema.taught import KnownEntity
from caes_spiders.training.corpus import Corpus

PAGES = {"content": 200, "news": 50, "shops": 50}
CONTEXT = 45


def context_of(entity: KnownEntity, view: View) -> str:
    text = " ".join(f"{view.text} | title: {view.title} | by: {view.author}".split())
    places = (
        place for name in spellings(entity) for place in (text.find(name), text.lower().find(name.lower()))
    )
    start = next((place for place in places if place >= 0), None)
    return (
        "(the product's brand, or an alias)"
        if start is None
        else text[max(start - CONTEXT, 0) : start + 2 * CONTEXT]
    )


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.entities", description=__doc__)
    parser.add_argument("corpus", type=Path)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--sample", type=int, default=60, help="of each of the two sources")
    options = parser.parse_args()
    chance, corpus = random.Random(options.seed), Corpus(options.corpus)
    sets = {name: [one for one in corpus.examples(name) if not one.unread] for name in PAGES}
    examples = [one for name, count in PAGES.items() for one in chance.sample(sets[name], count)]
    began = time.process_time()
    results = [extract(example.html(), example.url) for example in examples]
    whole = time.process_time() - began
    known = {KnownEntity(one["name"], one["type"]): None for result in results for one in result.entities}
    knowing = Profile(gazetteer=gazetteer_of(tuple(known)))
    found: dict[str, list[str]] = {"the page's own": [], "from other pages": []}
    costs = dict.fromkeys(found, 0.0)
    for example, result in zip(examples, results, strict=True):
        reading = locate(example.page(), Profile())
        view, own = View.of(reading, categorize(reading)), {one["name"] for one in result.entities}
        for source, profile in zip(found, (view.profile, knowing), strict=True):
            began = time.process_time()
            entities = find_entities(replace(view, profile=profile), result)
            costs[source] += time.process_time() - began
            new = (
                KnownEntity(one["name"], one["type"])
                for one in entities
                if profile is not knowing or one["name"] not in own
            )
            found[source] += [f"{one.type} {one.name[:50]!r}: {context_of(one, view)}" for one in new]
    for source, lines in found.items():
        share = costs[source] / whole
        print(f"\n{source}: {len(lines)} on {len(examples)} pages, in {share:.1%} of extract()'s time")
        for number, line in enumerate(chance.sample(lines, min(options.sample, len(lines))), 1):
            print(number, line)


if __name__ == "__main__":
    main()
