# The twin of `Stems` in page/stems.py.

cdef enum:
    OPENING_KEYS = 8192
    DOT_ABOVE = 0x307


cdef inline uint32_t caseless_code(uint32_t code) noexcept:
    code = small_code(code)
    return b"i" if code == 0x131 else 0x3C3 if code == 0x3C2 else code


cdef inline uint32_t opening_key(uint32_t *codes, bint is_short) noexcept:
    """Return a number for three characters or, for stems that are shorter, for one."""
    return (codes[0] if is_short else (codes[0] * 37 + codes[1]) * 37 + codes[2]) % OPENING_KEYS


@cython.final
cdef class Stems:
    cdef uint8_t openings[OPENING_KEYS >> 3]
    """A bit for each key that opens a stem."""
    cdef dict by_key
    cdef bint has_short
    cdef Buffer codes

    def __init__(self, stems):
        self.by_key, self.codes = {}, Buffer()
        for stem in stems:
            length = self.take(stem)
            self.has_short |= length < 3
            key = opening_key(<uint32_t *>self.codes.data, length < 3)
            self.openings[key >> 3] |= 1 << (key & 7)
            self.by_key[key] = (*self.by_key.get(key, ()), self.codes.data[: length * sizeof(uint32_t)])

    def occur_in(self, text):
        return self.is_holder(text)

    def holders(self, list texts not None):
        return [shared(place) for place in range(len(texts)) if self.is_holder(texts[place])]

    cdef Py_ssize_t take(self, str text) except -1:
        """Put a text's caseless characters into `codes`, with zeros after them, and return their number."""
        cdef Characters characters = characters_of(text)
        cdef uint32_t *codes = <uint32_t *>self.codes.reserved((characters.length + 3) * sizeof(uint32_t))
        cdef Py_ssize_t length = 0
        for at in range(characters.length):
            codes[length] = caseless_code(code_at(characters, at))
            length += codes[length] != DOT_ABOVE
        codes[length] = codes[length + 1] = codes[length + 2] = 0
        return length

    cdef bint is_holder(self, str text) except -1:
        cdef Py_ssize_t length = self.take(text)
        cdef uint32_t *codes = <uint32_t *>self.codes.data
        for at in range(length):
            if self.opens(codes + at, length - at, False):
                return True
            if self.has_short and self.opens(codes + at, length - at, True):
                return True
        return False

    cdef inline bint opens(self, uint32_t *codes, size_t length, bint is_short) except -1:
        cdef uint32_t key = opening_key(codes, is_short)
        return self.openings[key >> 3] >> (key & 7) & 1 and opens_with(codes, length, self.by_key[shared(key)])


cdef bint opens_with(uint32_t *codes, size_t length, tuple stems) except -1:
    cdef bytes stem
    for stem in stems:
        if <size_t>len(stem) <= length * sizeof(uint32_t) and not memcmp(<char *>stem, codes, len(stem)):
            return True
    return False
