# Twins of `count_characters`, `flag_shares` and `stretch_sums` in page/measures.py.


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


@cython.wraparound(False)
def flag_shares(outline, Py_ssize_t flag_count):
    cdef list blocks = outline.blocks, runs = outline.runs, run_nodes = outline.run_nodes, flags = outline.flags
    all_shares = np.zeros((flag_count, len(blocks)), np.float32)
    cdef float[:, ::1] shares = all_shares
    cdef float length, total
    cdef int32_t inside, flag
    cdef float totals[32]
    cdef Py_ssize_t run = 0, stop
    if flag_count > 32:
        raise ValueError("there are too many flags")
    memset(totals, 0, sizeof(totals))
    for block in range(len(blocks)):
        total, stop = 0, blocks[block].stop
        while run < stop:
            length, inside = stripped_length(runs[run]), flags[run_nodes[run]]
            for flag in range(flag_count):
                totals[flag] += length * (inside >> flag & 1)
            total, run = total + length, run + 1
        for flag in range(flag_count):
            if totals[flag]:
                shares[flag, block], totals[flag] = totals[flag] / total, 0
    return all_shares.T


cdef Py_ssize_t stripped_length(str text) except -1:
    cdef Characters characters = characters_of(text)
    cdef Py_ssize_t start = 0, stop = characters.length
    while start < stop and (<Py_UCS4>code_at(characters, start)).isspace():
        start += 1
    while start < stop and (<Py_UCS4>code_at(characters, stop - 1)).isspace():
        stop -= 1
    return stop - start


ctypedef fused Sum:
    Py_ssize_t
    double


def stretch_sums(values, list stretches not None):
    running = values.cumsum()
    cdef bint is_whole = running.dtype == INTS
    cdef Cells cells = Cells(running, INTS) if is_whole else Cells(running.astype(FLOATS, copy=False), FLOATS)
    if is_whole:
        return [differences(<Py_ssize_t *>cells.view.buf, cells.count, low, high) for low, high in stretches]
    return [differences(<double *>cells.view.buf, cells.count, low, high) for low, high in stretches]


cdef object differences(Sum *running, size_t count, lows, highs):
    cdef Cells low = Cells(lows, INTS), high = Cells(highs, INTS)
    cdef bytearray found = PyByteArray_FromStringAndSize(NULL, low.count * sizeof(Sum))
    cdef Sum *sums = <Sum *><char *>found
    cdef size_t first, stop
    if low.count != high.count:
        raise ValueError("each stretch needs a start and an end")
    for at in range(low.count):
        first, stop = (<size_t *>low.view.buf)[at], (<size_t *>high.view.buf)[at]
        if max(first, stop) > count:
            raise IndexError("a stretch leaves the values")
        sums[at] = (running[stop - 1] if stop else 0) - (running[first - 1] if first else 0)
    return frombuffer(found, FLOATS if Sum is double else INTS)
