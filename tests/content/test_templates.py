import random

import numpy as np
from apted import APTED
from apted.helpers import Tree
from scipy.stats import spearmanr

from caes_spiders import extract_site
from caes_spiders.content.templates import MAX_SITES, MAX_TEMPLATES, Templates
from caes_spiders.content.templates.sketch import shape_similarity, sketch_of, tree_shape
from caes_spiders.page import Page
from tests.support import pages


def random_tree(generator, size):
    nodes = [Tree("root")]
    for _ in range(size):
        generator.choice(nodes).children.append(child := Tree(random_name(generator)))
        nodes.append(child)
    return nodes


def random_name(generator):
    return "".join(generator.choices("klmnopq", k=3))


def as_html(tree):
    return f'<div class="{tree.name}">{"".join(map(as_html, tree.children))}</div>'


def test_the_quick_similarity_ranks_trees_as_the_exact_edit_distance_does():
    exact, quick = [], []
    for seed in range(60):
        original, edited = (
            random_tree(random.Random(seed), 25),
            random_tree(generator := random.Random(seed), 25),
        )
        for node in generator.sample(edited, seed % 15):
            if generator.random() < 0.5:
                node.name = random_name(generator)
            else:
                node.children.append(Tree(random_name(generator)))
        exact.append(APTED(original[0], edited[0]).compute_edit_distance())
        quick.append(shape_similarity(*(tree_shape(Page(as_html(tree[0]))) for tree in (original, edited))))
    assert spearmanr(exact, quick).statistic < -0.8


def test_a_redesign_starts_a_new_template_and_the_larger_is_the_majority():
    def redesigned(n):
        return f'<div class="shell"><section class="hero"><h2>Kettle {n}</h2><span class="cost">{n} EUR</span></section></div>'

    old, new = [pages.product(f"Kettle {n}") for n in range(3)], [redesigned(n) for n in range(2)]
    results = extract_site(
        (html, f"https://shop.example/{n}") for n, html in enumerate([*old, *new, pages.product_list([1, 2])])
    )
    assert [result.template["majority"] for result in results[:5]] == [True] * 3 + [False] * 2
    assert len({result.template["id"] for result in results[:5]}) == 2
    assert results[5].template is None


def test_repeated_prose_is_navigation_but_shared_values_are_kept():
    promo = "Every order at our shop is packed by hand and sent on the same day, and you can return it within a month."
    sources = [
        pages.product(
            f"Kettle K{n}",
            f"{n}9.90",
            specs={"Colour": "black", "Weight": f"{n} kg"},
            about=pages.PARAGRAPHS[n - 1],
        ).replace("</main>", f'<div class="promise"><p>{promo}</p></div></main>')
        for n in (1, 2, 3)
    ]
    result = extract_site((html, f"https://shop.example/{n}") for n, html in enumerate(sources))[0]
    assert promo not in result.text
    assert "Colour\tblack" in result.text


def test_memory_is_bounded_for_a_site_and_for_all_sites():
    templates, generator, sketch = (
        Templates(),
        random.Random(0),
        sketch_of(Page(pages.article(), "https://a.example/")),
    )
    for n in range(40):
        templates.learn(sketch_of(Page(as_html(random_tree(generator, 20)[0]), f"https://b.example/{n}")))
    assert len(templates.of_site("b.example")) == MAX_TEMPLATES
    sizes = []
    for n in range(600):
        fresh = np.arange(100 * n, 100 * n + 100, dtype=np.uint32)
        templates.learn(sketch._replace(texts=fresh, identity=fresh))
        sizes.append(len(str(templates.dump("a.example"))))
    assert max(sizes[300:]) <= 1.1 * max(sizes[:300])
    for n in range(MAX_SITES + 5):
        templates.learn(sketch._replace(site=f"{n}.example"))
    assert len(templates.sites) == MAX_SITES
