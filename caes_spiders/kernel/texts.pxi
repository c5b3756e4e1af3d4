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


cdef inline Py_ssize_t opening_key(Characters text, Py_ssize_t at) noexcept:
    """Return a number below 4096 for three characters."""
    return ((code_at(text, at) * 37 + code_at(text, at + 1)) * 37 + code_at(text, at + 2)) & 4095


@lru_cache(maxsize=64)
def sorted_stems(tuple stems):
    """Return which keys open a stem, the stems by their keys, and the stems that are too short for one."""
    is_opening, by_key = bytearray(4096), {}
    for stem in stems:
        if len(stem) >= 3:
            key = opening_key(characters_of(stem), 0)
            is_opening[key], by_key[key] = True, (*by_key.get(key, ()), stem)
    return bytes(is_opening), by_key, [stem for stem in stems if len(stem) < 3]


def parts_holding(str joined not None, tuple stems not None):
    cdef bytes openings
    cdef dict by_key
    openings, by_key, short_stems = sorted_stems(stems)
    cdef const char *is_opening = openings
    cdef Characters text = characters_of(joined)
    cdef Py_ssize_t part = 0, at, key
    cdef set found = set()
    for at in range(text.length):
        key = opening_key(text, at)
        if is_opening[key] and joined.startswith(by_key[key], at):
            found.add(part)
        part += not code_at(text, at)
    for stem in short_stems:
        if stem in joined:
            found.update([number for number, one in enumerate(joined.split("\0")) if stem in one])
    return sorted(found)
