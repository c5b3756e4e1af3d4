# The twin of `Stems` in text/stems.py.

cdef enum:
    KEY_BITS = 5  # of each character: as many as tell the Latin letters apart, and leave out their case
    KEY_MASK = (1 << KEY_BITS) - 1
    LONG_KEYS = 1 << 3 * KEY_BITS
    DOT_ABOVE = 0x307

ctypedef fused AsciiOrCaseless:
    uint8_t
    uint32_t


cdef inline uint32_t caseless_code(uint32_t code) noexcept:
    code = small_code(code)
    return b"i" if code == 0x131 else 0x3C3 if code == 0x3C2 else code


cdef inline uint32_t next_key(uint32_t key, uint32_t code) noexcept:
    """Return a number for the last three characters."""
    return (key << KEY_BITS | code & KEY_MASK) % LONG_KEYS


@cython.final
cdef class Stems:
    """A stem is found by the key of its first three characters or, if it is shorter, by its first one."""

    cdef uint8_t long_keys[LONG_KEYS >> 3]
    cdef uint8_t short_keys[256]
    cdef dict by_key
    cdef bint has_short
    cdef Numbers codes

    def __init__(self, stems):
        cdef uint32_t *codes
        self.by_key, self.codes = {}, Numbers()
        for stem in stems:
            length, codes = self.take(characters_of(stem)), <uint32_t *>self.codes.data
            if length < 3:
                key, self.short_keys[<uint8_t>codes[0]], self.has_short = LONG_KEYS + codes[0], True, True
            else:
                key = next_key(next_key(next_key(0, codes[0]), codes[1]), codes[2])
                self.long_keys[key >> 3] |= 1 << (key & 7)
            self.by_key[key] = (*self.by_key.get(key, ()), self.codes.data[: length * sizeof(uint32_t)])

    def occur_in(self, text):
        return self.is_holder(text)

    def holders(self, list texts not None):
        return [shared(place) for place in range(len(texts)) if self.is_holder(texts[place])]

    cdef Py_ssize_t take(self, Characters text) except -1:
        """Put a text's caseless characters into `codes`, and return their number."""
        cdef uint32_t *codes = <uint32_t *>self.codes.reserved((text.length + 1) * sizeof(uint32_t))
        cdef Py_ssize_t length = 0
        codes[0] = 0
        for at in range(text.length):
            codes[length] = caseless_code(code_at(text, at))
            length += codes[length] != DOT_ABOVE
        return length

    cdef inline bint is_holder(self, str text) except -1:
        cdef Characters characters = characters_of(text)
        if PyUnicode_IS_ASCII(text):
            return holds_stem(self, <uint8_t *>characters.data, characters.length)
        length = self.take(characters)
        return holds_stem(self, <uint32_t *>self.codes.data, length)


cdef inline bint holds_stem(Stems stems, AsciiOrCaseless *codes, Py_ssize_t length) except -1:
    cdef uint32_t key = 0
    cdef Py_ssize_t at
    for at in range(length):
        key = next_key(key, codes[at])
        if stems.long_keys[key >> 3] >> (key & 7) & 1 and at > 1:
            if opens_with(codes + at - 2, length - at + 2, stems.by_key[key]):
                return True
    for at in range(length if stems.has_short else 0):
        key = small_ascii(codes[at])
        if stems.short_keys[<uint8_t>key]:
            if opens_with(codes + at, length - at, stems.by_key.get(LONG_KEYS + key, ())):
                return True
    return False


cdef bint opens_with(AsciiOrCaseless *codes, Py_ssize_t length, tuple stems) except -1:
    cdef bytes stem
    cdef Py_ssize_t at, size
    for stem in stems:
        at, size = 0, len(stem) // sizeof(uint32_t)
        while at < size <= length and small_ascii(codes[at]) == (<uint32_t *><char *>stem)[at]:
            at += 1
        if at == size:
            return True
    return False
