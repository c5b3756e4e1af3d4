"""Each URL of the sample web, as a status, a content type and a body."""

from urllib.parse import urlencode

from caes_spiders.demo import DOMAIN, fernhill
from caes_spiders.demo.assortment import catalogue, demo_data, matches, offers_of, slug
from caes_spiders.demo.responses import Answer, missing, page, templates

LIST_SIZE = 3
SEARCH_FIELDS = {"kestrel": "q", "marlow": "term", "sykorka": "slovo", "flicker": "q"}


def answer(host: str, path: str, fields: dict[str, str]) -> Answer:
    site = host.removesuffix(f".{DOMAIN}")
    number = int(fields["page"]) if fields.get("page", "").isdecimal() else 1
    if site == "fernhill":
        return fernhill.answer(path, fields)
    if path == "/robots.txt":
        return 200, "text/plain", "User-agent: *\nDisallow: /basket\n"
    if site in catalogue()["shops"]:
        return shop_page(site, path, fields.get(SEARCH_FIELDS[site], ""), number)
    # The handbook has no sitemap, so a crawl goes by its menu.
    if site == "handbook" and path in (chapters := demo_data("handbook")):
        return page("handbook", chapters=chapters, chapter=chapters[path])
    if site == "vault":
        return page("notice", title="Just a moment...", text="Checking your browser before you go on.")
    for review in catalogue()["reviews"] if site == "benchnotes" else ():
        if path == f"/reviews/{slug(review['subject'])}":
            return page("review", review=review)
    return missing(404)


def shop_page(site: str, path: str, query: str, number: int) -> Answer:
    offers, kind = offers_of(site), path.strip("/")
    facts = {"shop": catalogue()["shops"][site], "host": f"{site}.{DOMAIN}", "path": path}
    if offer := next((offer for offer in offers if offer["path"] == path), None):
        others = [other for other in offers if other is not offer and other["kind"] == offer["kind"]]
        return page(site, offer=offer, others=others[:3], **facts)
    if path in ("/", "/search") or kind in catalogue()["kinds"]:
        listed = [
            o for o in offers if matches(query, o["name"], o["kind"]) and kind in (o["kind"], "", "search")
        ]
        asked = {SEARCH_FIELDS[site]: query} if query else {}
        links = [f"{path}?{urlencode(asked | {'page': n + 1})}" for n in range(-(-len(listed) // LIST_SIZE))]
        shown = listed[(number - 1) * LIST_SIZE :][:LIST_SIZE]
        return page(site, offers=shown, links=links, number=number, kind=kind, query=query, **facts)
    if path == "/opensearch.xml":
        return 200, "application/xml", templates.get_template("opensearch.xml").render(facts)
    return missing(200 if path == "/old-offer" else 404)
