"""Lists and prices that a script fills in, in real Chromium."""

import re

import pytest

from caes_spiders.page import Page
from caes_spiders.page.more import has_more_button
from caes_spiders.pipelines.rendering import TRIALS, Trials
from tests.support import pages
from tests.support.commands import crawl

LOAD = """let shown = 8, busy = false;
async function load() {
  if (busy || shown >= 24) return;
  busy = true;
  const reply = await fetch(`%s?from=${shown}`);
  if (reply.ok) {
    document.querySelector(".product-grid").insertAdjacentHTML("beforeend", await reply.text());
    history.pushState(null, "", `?shown=${shown += 8}`);
  }
  busy = false;
}"""
BUTTON = '<button onclick="setTimeout(load, 400)">Load 8 more</button>'
SENTINEL = """<div id="end"></div><style>.product-card { height: 300px } footer { height: 2000px }</style>
<script>new IntersectionObserver(([seen]) => seen.isIntersecting && load()).observe(end)</script>"""


def growing_list(trigger, source="/cards"):
    script = f"<script>{LOAD % source}</script>"
    return pages.product_list(range(1, 9)).replace("</main>", f"{script}{trigger}</main>")


def cards(handler):
    first = int(handler.hit.fields["from"]) + 1
    return re.search('product-grid">(.*?)</ul>', pages.product_list(range(first, first + 8)), re.DOTALL)[1]


def unpriced(name, script):
    main = f"""<div class="product-detail"><h1>{name}</h1><p class="price"></p><button>Add to cart</button>
    <h2>Description</h2><p>The {name} is a quiet kettle of steel, with a warranty of two years.</p></div>"""
    return pages.framed(name, f"{main}<script>{script}</script>")


@pytest.mark.usefixtures("chromium")
def test_lists_are_read_to_their_end_and_late_prices_found(serve):
    fill = 'setTimeout(() => document.querySelector(".price").textContent = "€39.90", 300)'
    failing = serve({"/list": growing_list(BUTTON), "/cards": (503, {}, "")}, host="127.0.0.2")
    enquiries = serve({f"/p/{n}": unpriced(f"Orla Kettle K{n}", "") for n in range(5)}, host="127.0.0.3")
    routes = {"/button": growing_list(BUTTON), "/scroll": growing_list(SENTINEL)}
    routes |= {f"/p/{n}": unpriced(f"Orla Kettle K{n}", fill) for n in range(3)}
    routes["/p/2"] = routes["/p/2"].replace("<button>", "<p>Gift wrapping €4.50</p><button>")
    shop = serve(routes | {"/cards": cards})
    urls = ",".join([shop.urls(*routes), failing.urls("/list"), enquiries.urls()])
    done = crawl(urls=urls, CAES_RENDER_TIMEOUT=120)
    items = {item["url"]: item for item in done.items}
    assert [len(items[shop.url + path]["records"]) for path in ("/button", "/scroll")] == [24, 24]
    assert [items[f"{shop.url}/p/{n}"]["product"]["price"] for n in range(3)] == ["39.90"] * 3
    assert len(enquiries.paths) - enquiries.paths.count("/favicon.ico") == 5 + TRIALS
    assert done.last_line.endswith(
        f"incomplete. The list at {failing.url}/list could not be read to its end."
    )


@pytest.mark.parametrize(
    ("html", "is_found"),
    [
        ("<button>Show 24 more</button>", True),
        ('<a href="#">Weitere Produkte laden</a>', True),
        ('<div class="js-load-more">↓</div>', True),
        ('<a href="?page=2">Load more</a>', False),
        ("<button>Read more</button>", False),
        ("<button hidden>Load more</button>", False),
        ("<button>View more</button>" * 8, False),
    ],
)
def test_a_more_button_is_one_that_only_a_script_can_work(html, is_found):
    assert has_more_button(Page(pages.framed("Kettles", html))) == is_found


def test_short_lists_that_were_whole_rule_out_no_longer_one():
    trials = Trials(failed_sizes=[8] * TRIALS)
    assert (trials.rules_out(6), trials.rules_out(8), trials.rules_out(12)) == (True, True, False)
