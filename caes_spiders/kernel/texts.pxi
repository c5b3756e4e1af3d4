# The twin of `parts_holding` in page/numbering.py.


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


cdef enum:
    KEYS = 4096


cdef inline Py_ssize_t opening_key(Characters text, Py_ssize_t at, bint is_short) noexcept:
    """Return a number for three characters or, for stems that are shorter, for one."""
    if is_short:
        return KEYS + code_at(text, at) % KEYS
    return ((code_at(text, at) * 37 + code_at(text, at + 1)) * 37 + code_at(text, at + 2)) % KEYS


@lru_cache(maxsize=64)
def keyed_stems(tuple stems):
    """Return which keys open a stem, and the stems by their keys."""
    is_opening, by_key = bytearray(2 * KEYS), {}
    for stem in stems:
        key = opening_key(characters_of(stem), 0, len(stem) < 3)
        is_opening[key], by_key[key] = True, (*by_key.get(key, ()), stem)
    return bytes(is_opening), by_key


def parts_holding(str joined not None, tuple stems not None):
    cdef bytes openings
    openings, by_key = keyed_stems(stems)
    cdef const char *is_opening = openings
    cdef Characters text = characters_of(joined)
    cdef Py_ssize_t part = 0, at, key
    cdef bint is_short
    cdef set found = set()
    for at in range(text.length if stems else 0):
        for is_short in (False, True):
            key = opening_key(text, at, is_short)
            if is_opening[key] and joined.startswith(by_key[key], at):
                found.add(part)
        part += not code_at(text, at)
    return sorted(found)
