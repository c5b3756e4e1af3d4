"""Page type on site software that the model has never seen: whole families of sites are left out together."""

import re
import tempfile
from collections.abc import Iterator
from pathlib import Path

from benchmarks.figures import Figure, Run, mean_figure
from caes_spiders.classify.page_type.type_model import type_scores
from caes_spiders.training.corpus import Example
from caes_spiders.training.page_type import fit, training_examples
from caes_spiders.training.readings import Described, read

# Each group is left out in turn. A family is known by what its software writes into a page.
GROUPS = (
    {
        "Shopify": r"cdn\.shopify\.com|shopify-section", "XenForo": r"p-body-|bbWrapper",
        "Docusaurus": r"docusaurus", "Drupal": r"/sites/default/files/|data-drupal",
    },
    {
        "WooCommerce": r"woocommerce-Price", "Discourse": r"crawler-post|discourse-",
        "Squarespace": r"sqs-block", "Sphinx": r"sphinxsidebar|rst-content",
        "Salesforce": r"demandware\.static",
    },
    {
        "Magento": r"catalog-product-view|catalog-category-view", "phpBB": r"viewtopic\.php",
        "MkDocs": r"md-content", "vBulletin": r"showthread\.php|vbulletin", "Webflow": r"data-wf-page",
        "Stack Exchange": r"js-vote-count", "MediaWiki": r"mw-parser-output", "Invision": r"ipsLayout",
    },
)  # fmt: skip
PATTERNS = [re.compile("|".join(group.values())) for group in GROUPS]


def figures(run: Run) -> Iterator[Figure]:
    examples = [example for example in training_examples(run.corpus) if example.fold in run.folds]
    yield family_figure([read(example, run.models / str(example.fold)) for example in examples])


def group_of(example: Example) -> int | None:
    html = example.html()
    return next((number for number, pattern in enumerate(PATTERNS) if pattern.search(html)), None)


def family_figure(readings: list[Described]) -> Figure:
    groups, pages = {one.example: group_of(one.example) for one in readings}, []
    for number in range(len(GROUPS)):
        left_out = [one for one in readings if groups[one.example] == number]
        sites = {one.example.group for one in left_out}
        with tempfile.TemporaryDirectory() as scratch:
            fit([one for one in readings if one.example.group not in sites], Path(scratch))
            for one in (one for one in left_out if one.example.set_name == "content"):
                scores = type_scores(one.evidence, Path(scratch))
                given = max(scores, key=scores.__getitem__).replace("review", "article")
                pages.append((float(given == one.example.labels["page_type"]), one.example, given))
    return mean_figure("type on unseen site software", pages)
