"""The words and the drawn lines of a PDF's page, as PDFium finds them."""

import ctypes
import math
import re
import unicodedata
from collections import Counter
from collections.abc import Iterator
from itertools import pairwise

from pypdfium2 import PdfMatrix, PdfObject, PdfPage, raw

from caes_spiders.page.pdf.geometry import SOFT_HYPHEN, Rule, Sheet, Word

# PDFium writes a hyphen at a line's end as \x02, with the rest of the word straight after it.
WORD = re.compile(r"[^\s\x00-\x1f\ufffe]+[\x02\ufffe]?")
# The dots that lead the eye from a name to its price or page.
LEADER = re.compile(r"(?:[.·…_] ?){4,}")
LIGATURE = re.compile("[\ufb00-\ufb06]")
BOLD_FONT = re.compile(rb"bold|black|heavy|demi|medi$|cmbx|sfbx|\+?cmb\d", re.IGNORECASE)
FIXED_PITCH_FONT = re.compile(rb"mono(?!type)|courier|consol|menlo|cm(?:sl)?tt|sftt|nimbusmon", re.IGNORECASE)
# A filled box no thicker than this is a line, and a line may slant by this much.
THICKNESS, SLANT = 3.0, 1.0
# A longer path draws a picture.
MAX_SEGMENTS = 2000


def read_sheet(page: PdfPage) -> Sheet:
    """Return a page, turned so that most of its text is upright."""
    text_page = page.get_textpage()
    found = list(turned_words(text_page.raw))
    text_page.close()
    turns = Counter(turn for turn, _ in found).most_common(1)
    upright = PdfMatrix().rotate(90 * turns[0][0] if turns else 0, ccw=True).scale(1, -1)
    # To look bold, a word may be printed twice in nearly the same place.
    words = {(word.text, round(word.left), round(word.top)): word for _, word in found}
    sheet = Sheet([Word._make((*upright.on_rect(*word[:4]), *word[4:])) for word in words.values()], [], [])
    for left, top, right, bottom in drawn_lines(page, None, upright):
        if right - left > bottom - top:
            sheet.horizontals.append(Rule((top + bottom) / 2, left, right))
        else:
            sheet.verticals.append(Rule((left + right) / 2, top, bottom))
    return sheet


def turned_words(text_page: object) -> Iterator[tuple[int, Word]]:
    """Yield each word, in the PDF's own coordinates, with the quarter turns that it is written at."""
    codes = (raw.FPDFText_GetUnicode(text_page, index) for index in range(raw.FPDFText_CountChars(text_page)))
    text = "".join(chr(code) if code < 0x110000 else "\ufffd" for code in codes)
    first, last, matrix = raw.FS_RECTF(), raw.FS_RECTF(), raw.FS_MATRIX()
    font = ctypes.create_string_buffer(256)
    for match in WORD.finditer(LEADER.sub(lambda dots: " " * len(dots[0]), text)):
        middle = sum(match.span()) // 2  # A footnote's mark may begin or end a word.
        raw.FPDFText_GetLooseCharBox(text_page, match.start(), first)
        raw.FPDFText_GetLooseCharBox(text_page, match.end() - 1, last)
        raw.FPDFText_GetMatrix(text_page, middle, matrix)
        raw.FPDFText_GetFontInfo(text_page, middle, font, len(font), None)
        size = abs(raw.FPDFText_GetFontSize(text_page, middle)) * math.hypot(matrix.c, matrix.d)
        xs, ys = (
            (first.left, first.right, last.left, last.right),
            (first.bottom, first.top, last.bottom, last.top),
        )
        style = bool(BOLD_FONT.search(font.value)), bool(FIXED_PITCH_FONT.search(font.value))
        word = Word(min(xs), min(ys), max(xs), max(ys), spelled(match[0]), max(size, 1), *style)
        yield round(-2 * math.atan2(matrix.b, matrix.a) / math.pi) % 4, word


def spelled(text: str) -> str:
    if not text.isascii():
        text = LIGATURE.sub(lambda ligature: unicodedata.normalize("NFKC", ligature[0]), text)
        text = text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
    return text.replace("\x02", SOFT_HYPHEN).replace("\ufffe", SOFT_HYPHEN)


def drawn_lines(page: PdfPage, form: PdfObject | None, outer: PdfMatrix) -> Iterator[tuple[float, ...]]:
    """Yield the box of each level or upright line on a page, or in a form that the page draws."""
    parent, count, get = (
        (form.raw, raw.FPDFFormObj_CountObjects, raw.FPDFFormObj_GetObject)
        if form
        else (page.raw, raw.FPDFPage_CountObjects, raw.FPDFPage_GetObject)
    )
    for part in (get(parent, index) for index in range(count(parent))):
        if (kind := raw.FPDFPageObj_GetType(part)) in (raw.FPDF_PAGEOBJ_PATH, raw.FPDF_PAGEOBJ_FORM):
            drawn = PdfObject(part, page=page)
            matrix = drawn.get_matrix().multiply(outer)
            is_form = kind == raw.FPDF_PAGEOBJ_FORM
            yield from drawn_lines(page, drawn, matrix) if is_form else path_lines(part, matrix)


def path_lines(path: object, matrix: PdfMatrix) -> Iterator[tuple[float, ...]]:
    fill, stroke = ctypes.c_int(), ctypes.c_int()
    raw.FPDFPath_GetDrawMode(path, fill, stroke)
    for points in subpaths(path, matrix):
        for shape in pairwise(points) if stroke.value else [points]:
            xs, ys = zip(*shape, strict=True)
            across, along = sorted((max(xs) - min(xs), max(ys) - min(ys)))
            if across <= (SLANT if stroke.value else THICKNESS) and along > THICKNESS:
                yield min(xs), min(ys), max(xs), max(ys)


def subpaths(path: object, matrix: PdfMatrix) -> list[list[tuple[float, float]]]:
    x, y = ctypes.c_float(), ctypes.c_float()
    found: list[list[tuple[float, float]]] = []
    count = raw.FPDFPath_CountSegments(path)
    for index in range(count if count <= MAX_SEGMENTS else 0):
        segment = raw.FPDFPath_GetPathSegment(path, index)
        raw.FPDFPathSegment_GetPoint(segment, x, y)
        if not found or raw.FPDFPathSegment_GetType(segment) != raw.FPDF_SEGMENT_LINETO:
            found.append([])
        found[-1].append(matrix.on_point(x.value, y.value))
    return found
