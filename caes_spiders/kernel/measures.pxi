# Twins of `count_characters` and `flag_shares` in page/measures.py.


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


def flag_shares(outline, Py_ssize_t flag_count):
    cdef list blocks = outline.blocks, runs = outline.runs, run_nodes = outline.run_nodes, flags = outline.flags
    all_shares = np.zeros((flag_count, len(blocks)), np.float32)
    cdef float[:, ::1] shares = all_shares
    cdef float length, total
    cdef long inside
    cdef Py_ssize_t run = 0, stop
    for block in range(len(blocks)):
        total, stop = 0, blocks[block].stop
        while run < stop:
            length, inside = stripped_length(runs[run]), flags[run_nodes[run]]
            for flag in range(flag_count):
                shares[flag, block] += length * (inside >> flag & 1)
            total, run = total + length, run + 1
        for flag in range(flag_count):
            shares[flag, block] /= total
    return all_shares.T


cdef Py_ssize_t stripped_length(str text) except -1:
    cdef Py_ssize_t start = 0, stop = len(text)
    while start < stop and text[start].isspace():
        start += 1
    while start < stop and text[stop - 1].isspace():
        stop -= 1
    return stop - start
