import pytest

from caes_spiders import extract
from tests.support import pages

CONSENT = """<h1>Wir verwenden Cookies</h1><p>Wir und unsere Partner verwenden Cookies, um Inhalte und Anzeigen zu
personalisieren. Bitte stimmen Sie der Verwendung von Cookies zu.</p><button>Alle akzeptieren</button>"""


@pytest.mark.parametrize(
    ("html", "problem"),
    [
        (" ", "empty"),
        ("<title>Access denied</title><p>You do not have permission.</p>", "blocked"),
        (pages.framed("Obchod", "<h1>Stránka nenájdená</h1>"), "soft_404"),
        (pages.framed("Магазин", "<h1>Страница не найдена</h1>"), "soft_404"),
        (CONSENT, "consent_wall"),
        (pages.drawn_by_script("a"), "needs_javascript"),
        (
            pages.article(
                "Why a 404 page not found error happens",
                *[f"Reason {n}. {pages.PARAGRAPHS[0]}" for n in range(8)],
            ),
            None,
        ),
        (pages.product("Peugeot 404 model car") + CONSENT.replace("h1", "h2"), None),
    ],
    ids=lambda value: str(value)[:16],
)
def test_a_problem_is_named_only_where_it_is_the_page(html, problem):
    assert extract(html).problem == problem
