# Twins of `utf8` in page/tree.py, of `lowered` and `unmarked_words` in text/letters.py, of `plain_string` in
# schema/plain.py, and of `stem` in classify/topic.py.

cdef extern from "Python.h":
    object PyUnicode_FromKindAndData(int width, const void *data, Py_ssize_t length)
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


ctypedef fused Code:
    uint8_t
    uint16_t
    uint32_t

cdef enum:
    STRIDE = 16  # characters that are tested and copied together, where all are ASCII


def utf8(str text not None):
    cdef Characters characters = characters_of(text)
    if text.isascii():
        return text.encode("utf-8")
    if characters.width == 1:
        return utf8_of(<uint8_t *>characters.data, characters.length)
    if characters.width == 2:
        return utf8_of(<uint16_t *>characters.data, characters.length)
    return utf8_of(<uint32_t *>characters.data, characters.length)


cdef bytes utf8_of(Code *codes, Py_ssize_t length):
    cdef Buffer source = Buffer()
    cdef char *into = source.reserved(length * min(sizeof(Code) + 1, 4U))
    cdef Py_ssize_t start = 0, size = 0, at, more, place
    cdef char narrowed[STRIDE]
    cdef Code bits
    cdef uint32_t code
    while start < length:
        bits = 128
        if start + STRIDE <= length:
            bits = 0
            for at in range(STRIDE):
                bits |= codes[start + at]
                narrowed[at] = <char>codes[start + at]
        if bits < 128:
            memcpy(into + size, narrowed, STRIDE)
            size += STRIDE
        else:
            for at in range(start, min(start + STRIDE, length)):
                code = b"?" if 0xD800 <= codes[at] <= 0xDFFF else codes[at]
                more = (code > 0x7F) + (code > 0x7FF) + (code > 0xFFFF)
                into[size] = <char>(0xFF80 >> more | code >> 6 * more if more else code)
                for place in range(1, more + 1):
                    into[size + place] = <char>(0x80 | code >> 6 * (more - place) & 0x3F)
                size += 1 + more
        start += STRIDE
    return into[:size]


def lowered(str text not None):
    if text.isascii():
        return text.lower()
    text = normalize("NFC", text)
    if "Σ" in text:  # its small form depends on its place in a word
        return text.replace("İ", "i").replace("\xad", "").lower()
    cdef Characters characters = characters_of(text)
    cdef Buffer buffer = Buffer()
    cdef uint32_t *codes = <uint32_t *>buffer.reserved(characters.length * sizeof(uint32_t))
    cdef Py_ssize_t length = 0
    for at in range(characters.length):
        codes[length] = small_code(code_at(characters, at))
        length += codes[length] != 0xAD
    return PyUnicode_FromKindAndData(sizeof(uint32_t), codes, length)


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


def plain_string(str text not None):
    cdef Characters characters = characters_of(text)
    for at in range(characters.length):
        if is_unsafe(code_at(characters, at)):
            return "".join([character for character in text if not is_unsafe(<Py_UCS4>character)])
    return text


cdef inline bint is_unsafe(uint32_t code) noexcept:
    if code < 0x7F:
        return code < 32 and code not in (9, 10, 13)
    return code < 0xA0 or 0xD800 <= code <= 0xDFFF or code in (0xFFFE, 0xFFFF)


cdef enum:
    STEM_LENGTH = 8


def stem(str word not None):
    cdef Py_ssize_t end = len(word)
    if end > 3 and word[end - 1] == "s":
        end -= 1
    if end > 3 and word[end - 1] in "aeiouyáéíóúýаяыиіеоую":
        end -= 1
    return word[: min(end, <Py_ssize_t>STEM_LENGTH)]
