"""An invented bookshop, whose pages can lose a row, gain one, or change their classes."""

from tests.support.pages import framed

BOOKS = {
    1: ("The Quiet River", "Mara Lind", "Value Books", "12.50", "2-4 days"),
    2: ("Seven Bridges of the North", "Tom de Waal", "Harbour & Sons Ltd.", "1299.00", "3 weeks"),
    3: ("Salt", "Ines Okafor", "Pine", "8.00", "10-14 days"),
    4: ("A Year of Bees", "Jon Arne Berg", "Meadow Press", "21.90", "1 day"),
}
SHOP = "https://books.example"


def book(number, *, marked_price=None, stock="In stock"):
    title, author, publisher, price, delivery = BOOKS[number]
    markup = f"""<script type="application/ld+json">{{"@type": "Product", "name": "{title}",
    "offers": {{"@type": "Offer", "price": "{marked_price}", "priceCurrency": "EUR"}}}}</script>"""
    main = f"""<div class="product-detail"><h1>{title}</h1><p class="byline">by <a href="/a/{number}">{author}</a></p>
    <p class="price">€{float(price) + 5:,.2f}</p><p class="club">Now €{float(price):,.2f}</p><p class="state">{stock}</p>
    <p class="eta">{delivery}</p><p class="returns">Free returns</p><button class="add-to-cart">Add to cart</button>
    <table class="specs"><tr><th>Format</th><td>Paperback, {number}20 pages</td></tr>
    <tr><th>Publisher</th><td>{publisher}</td></tr><tr><th>Language</th><td>English</td></tr></table>
    <a class="sample" href="/samples/{number}.pdf">Read a sample</a>
    <script>var product = {{"shelfCode": "S-{number}7"}}</script></div>"""
    return framed(f"{title} | Books", main, markup if marked_price else "")


def address(number):
    return f"{SHOP}/b/{number}"
