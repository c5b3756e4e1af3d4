"""Small PDFs, written by hand. Places are in points, from the top left corner of an A4 page."""

FONTS = {"plain": "Helvetica", "bold": "Helvetica-Bold", "code": "Courier"}
HEIGHT = 842


def text(x, y, words, size=10, font="plain"):
    written = words.encode("cp1252").hex()
    return f"BT /{font} {size} Tf {x} {HEIGHT - y} Td <{written}> Tj ET\n"


def lines(x, y, texts, size=10, font="plain"):
    return "".join(text(x, y + 1.2 * size * number, one, size, font) for number, one in enumerate(texts))


def rule(left, top, right, bottom):
    return f"{left} {HEIGHT - top} m {right} {HEIGHT - bottom} l S\n"


def table(y, edges, rows, ruled=False):
    """`edges` are those of the columns. A row is 20 points high."""
    drawn = [
        text(x + 4, y + 20 * number + 14, cell)
        for number, row in enumerate(rows)
        for x, cell in zip(edges, row, strict=False)
        if cell
    ]
    if ruled:
        drawn += [rule(edges[0], y + 20 * n, edges[-1], y + 20 * n) for n in range(len(rows) + 1)]
        drawn += [rule(x, y, x, y + 20 * len(rows)) for x in edges]
    return "".join(drawn)


PICTURE = "q 500 0 0 700 50 50 cm BI /W 1 /H 1 /BPC 8 /CS /G /F /AHx ID 80> EI Q\n"
LOCK = f"/Encrypt << /Filter /Standard /V 1 /R 2 /P -4 /O <{'1' * 64}> /U <{'2' * 64}> >> /ID [<01> <01>]"


def pdf(*pages, info="", trailer=""):
    fonts = " ".join(
        f"/{name} << /Type /Font /Subtype /Type1 /BaseFont /{font} /Encoding /WinAnsiEncoding >>"
        for name, font in FONTS.items()
    )
    kids = " ".join(f"{4 + 2 * number} 0 R" for number in range(len(pages)))
    objects = [
        "<< /Type /Catalog /Pages 2 0 R >>",
        f"<< /Type /Pages /Count {len(pages)} /Kids [{kids}] /MediaBox [0 0 595 {HEIGHT}] "
        f"/Resources << /Font << {fonts} >> >> >>",
        f"<< {info} >>",
    ]
    for page in pages:
        objects.append(f"<< /Type /Page /Parent 2 0 R /Contents {len(objects) + 2} 0 R >>")
        objects.append(f"<< /Length {len(page)} >>\nstream\n{page}\nendstream")
    body, offsets = "%PDF-1.4\n", []
    for number, one in enumerate(objects, 1):
        offsets.append(f"{len(body):010} 00000 n \n")
        body += f"{number} 0 obj\n{one}\nendobj\n"
    size = len(objects) + 1
    return (
        f"{body}xref\n0 {size}\n0000000000 65535 f \n{''.join(offsets)}"
        f"trailer\n<< /Size {size} /Root 1 0 R /Info 3 0 R {trailer} >>\nstartxref\n{len(body)}\n%%EOF\n"
    ).encode()


def price_list(kettle="24.90"):
    rows = [
        ("Code", "Product", "Price (EUR)"),
        ("K-1", "Steel kettle", kettle),
        ("T-2", "Glass teapot", "12.50"),
    ]
    return pdf(text(60, 80, "Kitchen goods", 18, "bold") + table(100, (60, 150, 350, 450), rows, ruled=True))
