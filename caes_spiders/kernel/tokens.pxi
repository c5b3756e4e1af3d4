# Twins of `buckets_of` and `node_tokens` in page/tokens.py, and of `hashed_words` in
# content/main_text/block_tokens.py.

cdef extern from "Python.h":
    const char *PyUnicode_AsUTF8AndSize(object text, Py_ssize_t *size) except NULL

cdef enum:
    BUCKET_BITS = 19
    BUCKET_MASK = (1 << BUCKET_BITS) - 1

cdef uint32_t NO_BYTES = 0xFFFFFFFF  # the state of a CRC-32 at its start
cdef uint32_t CRC_STEPS[256]
for byte in range(256):
    CRC_STEPS[byte] = zlib.crc32(bytes([byte]), NO_BYTES) ^ NO_BYTES


cdef inline uint32_t crc_step(uint32_t state, uint8_t byte) noexcept:
    return CRC_STEPS[(state ^ byte) & 255] ^ state >> 8


cdef inline Py_ssize_t bucket_at(uint32_t state) noexcept:
    return ~state & BUCKET_MASK


cdef Py_ssize_t bucket(str token, uint32_t state) except -1:
    cdef Py_ssize_t size
    cdef const char *data = PyUnicode_AsUTF8AndSize(token, &size)
    for place in range(size):
        state = crc_step(state, data[place])
    return bucket_at(state)


def buckets_of(tokens):
    cdef Numbers buckets = Numbers()
    for token in tokens:
        buckets.append(bucket(token, NO_BYTES))
    return buckets.array()


cdef inline bint is_small(Characters name, Py_ssize_t at) noexcept:
    return b"a" <= code_at(name, at) <= b"z"


cdef inline bint is_capital(Characters name, Py_ssize_t at) noexcept:
    return b"A" <= code_at(name, at) <= b"Z"


cdef int add_name(Numbers tokens, Py_ssize_t bearer, str text, Py_ssize_t longest) except -1:
    """Add the buckets of the words and pairs of words in a name's opening, each joined to its node."""
    cdef Characters name = characters_of(text)
    cdef Py_ssize_t at = 0, start, letters
    cdef uint32_t word = NO_BYTES, pair
    cdef bint follows_word = False
    name.length = min(name.length, longest)
    while at < name.length:
        start = at
        at += is_capital(name, at) and is_small(name, at + 1)
        letters = at
        if is_small(name, at):
            while is_small(name, at):
                at += 1
        elif is_capital(name, at):
            while is_capital(name, at) and not is_small(name, at + 1):
                at += 1
        else:
            follows_word = follows_word and not (<Py_UCS4>code_at(name, at)).isspace()
            at += 1
        if at - letters > 1:
            word, pair = NO_BYTES, crc_step(word, b"-")
            for place in range(start, at):
                small = code_at(name, place) | 32
                word, pair = crc_step(word, small), crc_step(pair, small)
            tokens.append(bearer | bucket_at(word))
            if follows_word:
                tokens.append(bearer | bucket_at(pair))
            follows_word = True
    return 0


def node_tokens(outline, classes, is_read):
    from caes_spiders.page import tokens as plain

    cdef list tags = outline.tags, class_names = classes.distinct
    cdef const Py_ssize_t[::1] class_numbers = classes.numbers
    cdef const uint8_t[::1] wanted = is_read.view(np.uint8)
    cdef Py_ssize_t MAX_NAME_LENGTH = plain.MAX_NAME_LENGTH, NAME_END_LENGTH = plain.NAME_END_LENGTH
    cdef Py_ssize_t node, bearer, number, place
    cdef Numbers found = Numbers(), by_class = Numbers()
    cdef Py_ssize_t[::1] edges = np.zeros(len(class_names) + 1, np.intp)
    for number in range(len(class_names)):
        add_name(by_class, 0, class_names[number], MAX_NAME_LENGTH)
        edges[number + 1] = by_class.size // sizeof(Py_ssize_t)
    for node in range(len(tags)):
        if wanted[node]:
            bearer, number = node << BUCKET_BITS, class_numbers[node]
            found.append(bearer | bucket(tags[node], crc_step(NO_BYTES, b"<")))
            for place in range(edges[number], edges[number + 1]):
                found.append(bearer | (<Py_ssize_t *>by_class.data)[place])
    for key in plain.TELLING_ATTRIBUTES:
        is_naming = key in plain.NAMING_ATTRIBUTES
        for node, value in (<dict?>outline.values[key]).items():
            if wanted[node]:
                name = (<str?>value)[-NAME_END_LENGTH:] if is_naming else plain.state_name(key, value)
                add_name(found, node << BUCKET_BITS, name, MAX_NAME_LENGTH)
    tokens = plain.distinct(found.array())
    return plain.NameTokens(tokens & BUCKET_MASK, tokens >> BUCKET_BITS)


@cython.boundscheck(False)  # each index is capped
@cython.wraparound(False)
def hashed_words(list texts not None, Py_ssize_t longest):
    from caes_spiders.content.main_text import block_tokens as plain

    cdef const uint8_t[::1] is_letter = plain.letter_table().view(np.uint8)
    cdef const uint32_t[::1] factors = plain.FACTORS
    cdef uint32_t PAIR_FACTOR = plain.PAIR_FACTOR, word, before = 0, initial, code
    cdef Py_ssize_t at = 0, start, owner = -1, last_code = len(is_letter) - 1, last_place = len(factors) - 1
    cdef Numbers words = Numbers(), pairs = Numbers(), owners = Numbers()
    cdef Numbers lines = lowered_lines(texts, longest)
    cdef Characters text = Characters(sizeof(uint32_t), lines.data, lines.size // sizeof(uint32_t))
    while at < text.length:
        initial, start, at = code_at(text, at), at, at + 1
        word = (<uint32_t>b"?" if 0xD800 <= initial <= 0xDFFF else initial) * factors[0]
        if is_letter[min(initial, last_code)]:
            while is_letter[min(code := code_at(text, at), last_code)]:
                word, at = word + code * factors[min(at - start, last_place)], at + 1
        if initial == b" ":
            continue
        if initial == b"\n":
            owner += 1
        else:
            words.append(<uint32_t>(word * PAIR_FACTOR) >> 32 - BUCKET_BITS)
            pairs.append(<uint32_t>((before * PAIR_FACTOR + word) * PAIR_FACTOR) >> 32 - BUCKET_BITS)
            owners.append(owner)
        before = word
    return frombuffer(words.copy() + pairs.copy(), INTS), frombuffer(owners.copy() * 2, INTS)


cdef Numbers lowered_lines(list texts, Py_ssize_t longest):
    """Return the code points of each text's opening in lower case, with a line break before each."""
    cdef Numbers lines = Numbers()
    cdef Characters characters
    cdef uint32_t *codes
    cdef str text
    for text in texts:
        characters = characters_of(text)
        characters.length = min(characters.length, longest)
        if not PyUnicode_IS_ASCII(text):
            characters = characters_of(text := text[:longest].lower())
        codes = <uint32_t *>lines.reserved((characters.length + 1) * sizeof(uint32_t))
        codes[0] = b"\n"
        for at in range(characters.length):
            codes[at + 1] = small_ascii(code_at(characters, at))
        lines.size += (characters.length + 1) * sizeof(uint32_t)
    return lines
