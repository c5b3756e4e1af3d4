# The twins of `unmarked_words` in text/letters.py, and of `count_characters` in page/measures.py.

cdef extern from "Python.h":
    bint PyUnicode_IS_ASCII(object text)
    Py_UCS4 Py_UNICODE_TOLOWER(Py_UCS4 character)


ctypedef struct Characters:
    # A text that is read in place. It must outlive this.
    int width
    void *data
    Py_ssize_t length


cdef inline Characters characters_of(str text) except *:
    cdef Py_ssize_t length = len(text)  # first, as this refuses None
    return Characters(PyUnicode_KIND(text), PyUnicode_DATA(text), length)


cdef inline uint32_t code_at(Characters text, Py_ssize_t at) noexcept:
    """Return a character's code point, or 0 past the end."""
    return PyUnicode_READ(text.width, text.data, at) if at < text.length else 0


cdef inline uint32_t small_ascii(uint32_t code) noexcept:
    return code | 32 * (code - 65U < 26U)


cdef inline uint32_t small_code(uint32_t code) noexcept:
    return small_ascii(code) if code < 128 else Py_UNICODE_TOLOWER(code)


def unmarked_words(str text not None):
    cdef Characters characters = characters_of(text)
    cdef list words = []
    cdef Py_ssize_t start = 0
    cdef uint32_t code
    for at in range(characters.length + 1):
        code = code_at(characters, at)
        if code >= 0x300 and may_be_mark(code):
            return None
        if not (b"a" <= code <= b"z" or code == b"_" or (code > 32 and (<Py_UCS4>code).isalnum())):
            if start < at:
                words.append(text[start:at])
            start = at + 1
    return words


cdef inline bint may_be_mark(uint32_t code) noexcept:
    return code < 0x370 or 0x483 <= code < 0x1E00 or code in (0x200C, 0x200D) or 0x20D0 <= code < 0x2100 or (
        code >= 0x2CEF
    )


@cython.wraparound(False)
def count_characters(list texts not None, const uint8_t[::1] table, Py_ssize_t kind_count):
    all_counts, all_last_kinds = np.zeros((kind_count, len(texts)), np.intp), np.empty(len(texts), np.uint8)
    cdef Py_ssize_t[:, ::1] counts = all_counts
    cdef uint8_t[::1] last_kinds = all_last_kinds
    cdef Py_UCS4 character
    cdef uint8_t kind = 0
    for block in range(len(texts)):
        for character in <str?>texts[block]:
            kind = table[min(<Py_ssize_t>character, len(table) - 1)]
            counts[kind, block] += 1
        last_kinds[block] = kind
    return all_counts, all_last_kinds
