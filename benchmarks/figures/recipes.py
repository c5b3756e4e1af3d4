"""`thing` on recipes, with their markup and without, and on pages that are no thing."""

from collections.abc import Iterator
from typing import Any

from benchmarks.figures import Figure, Run, mean_figure, squeezed
from caes_spiders import extract
from caes_spiders.training.corpus import Example
from caes_spiders.training.named import list_score
from caes_spiders.training.shop_labels import without_markup

HAS_UNREAD_FOLD = True


def figures(run: Run) -> Iterator[Figure]:
    for prefix, change in (("recipes", str), ("recipes without markup", without_markup)):
        scored = []
        for example in run.examples("recipes"):
            thing = extract(change(example.html()), example.url, profile=run.profile(example)).thing
            recipe = thing if thing and thing["type"] == "recipe" else {}
            scored.append((example, recipe, scores_of(recipe, example)))
        for name in scored[0][2]:
            pages = [
                (scores[name], example, f"{recipe.get(name)!s:.80}") for example, recipe, scores in scored
            ]
            yield mean_figure(f"{prefix}: {name}", pages)
    shops = [
        (float(not result.thing), example, str(result.thing)) for example, result in run.results("shops")
    ]
    yield mean_figure("no thing on shops", shops)


def scores_of(recipe: dict[str, Any], example: Example) -> dict[str, float]:
    labels = example.labels
    return {
        "recognised": float(bool(recipe)),
        **{name: list_score(name, recipe.get(name, []), labels[name]) for name in ("ingredients", "steps")},
        "name": float(squeezed(recipe.get("name")) == squeezed(labels["name"])),
        **{name: float(recipe.get(name) == labels[name]) for name in ("servings", "total_minutes")},
    }
