# The twin of `other_tags` in page/scan.py. Each function stands for the pattern of its name: given the place
# after a `<`, it returns the place after the pattern's match, or NULL. A source ends with a NUL, as all bytes
# objects do, and no test for a given character passes that. Only searches need to know where the end is.

ctypedef const unsigned char *Place

cdef enum:
    SPACE = 1
    SLASH = 2
    CLOSING = 4
    EQUALS = 8
    SMALL_OR_HYPHEN = 16
    DIGIT = 32
    IN_NAME = 64
    LETTER = 128
    AFTER_TAG_NAME = SPACE | SLASH | CLOSING

cdef uint8_t BYTE_KINDS[256]
for kind, pattern in {
    SPACE: rb"\s", SLASH: b"/", CLOSING: b">", EQUALS: b"=", SMALL_OR_HYPHEN: b"[a-z-]", DIGIT: rb"\d",
    IN_NAME: rb"[\w:-]", LETTER: b"[a-zA-Z]",
}.items():
    for byte in b"".join(re.findall(pattern, bytes(range(256)))):
        BYTE_KINDS[byte] |= kind


cdef inline Place past(Place at, int kinds) noexcept:
    while BYTE_KINDS[at[0]] & kinds:
        at += 1
    return at


cdef inline Place until(Place at, Place end, int kinds) noexcept:
    while at < end and not BYTE_KINDS[at[0]] & kinds:
        at += 1
    return at


cdef inline Place find(Place at, Place end, char wanted) noexcept:
    cdef Place found = <Place>memchr(at, wanted, end - at)
    return end if found == NULL else found


cdef inline Place past_name(Place at, const char *name, bint any_case) noexcept:
    """Match a name that is given in small letters, with a `|` after it."""
    while name[0] != b"|":
        if (at[0] | 32 if any_case and at[0] >= b"A" else at[0]) != name[0]:
            return NULL
        at, name = at + 1, name + 1
    return at


cdef Place name_among(Place at, const char *names, bint any_case) noexcept:
    """Match a tag's whole name against a row of such names."""
    cdef Place after
    while names[0]:
        after = past_name(at, names, any_case)
        if after and BYTE_KINDS[after[0]] & AFTER_TAG_NAME:
            return after
        while names[0] != b"|":
            names += 1
        names += 1
    return NULL


cdef Place quoted_value(Place at, Place end, Py_ssize_t longest) noexcept:
    if at[0] != b"=" or at[1] != b'"':
        return NULL
    cdef Place quote = find(at + 2, end, b'"')
    return quote + 1 if quote < end and quote - (at + 2) <= longest else NULL


cdef Place end_tag(Place at) noexcept:
    if at[0] != b"/":
        return NULL
    at = past(at + 1, SMALL_OR_HYPHEN | DIGIT)
    return at + 1 if at[0] == b">" else NULL


cdef Place common_tag(Place at, Place end) noexcept:
    cdef Place name
    at = name_among(at, b"div|span|li|p|a|", False)
    for _ in range(8):
        if at == NULL or at[0] != b" ":
            break
        name = past(at + 1, SMALL_OR_HYPHEN)
        at = quoted_value(name, end, 300) if 1 <= name - (at + 1) <= 30 else NULL
    return at + 1 if at != NULL and at[0] == b">" else NULL


cdef Place plain_tag(Place at, Place end, const char *watched) noexcept:
    cdef Place name
    if not b"a" <= at[0] <= b"z" or name_among(at, watched, False):
        return NULL
    at = past(at, SMALL_OR_HYPHEN | DIGIT)
    for _ in range(8):
        name = past(at, SPACE)
        if name == at or not BYTE_KINDS[name[0]] & IN_NAME:
            break
        at = quoted_value(past(name, IN_NAME), end, end - at)
        if at == NULL:
            return NULL
    at = past(at, SPACE)
    at += at[0] == b"/"
    return at + 1 if at[0] == b">" else NULL


cdef Place closed_tag(Place at, Place end) noexcept:
    cdef Place name = name_among(at, b"i|b|em|strong|", False), after = name and plain_tag(at, end, b"")
    if after == NULL or end - (after := find(after, end, b"<")) < name - at + 3:
        return NULL
    if after[1] != b"/" or memcmp(after + 2, at, name - at) or after[name - at + 2] != b">":
        return NULL
    return after + (name - at) + 3


cdef Place attributes(Place at, Place end, Py_ssize_t most) noexcept:
    """Match at most so many of `ATTRIBUTE`, and the spaces and slashes after them."""
    cdef Place value
    for _ in range(most):
        at = past(at, SPACE | SLASH)
        if at == end or at[0] == b">":
            break
        at = until(at + 1, end, AFTER_TAG_NAME | EQUALS)
        value = past(at, SPACE)
        if value[0] == b"=":
            value = past(value + 1, SPACE)
            if value[0] in b"\"'":
                at = min(find(value + 1, end, value[0]) + 1, end)
            else:
                at = until(value, end, SPACE | CLOSING)
    return past(at, SPACE | SLASH)


cdef Place raw_text(Place at, Place end, tuple tags) except? NULL:
    cdef bytes tag
    cdef Place name = NULL
    for tag in tags:
        if name := name_among(at, tag, True):
            break
    if name == NULL or (at := attributes(name, end, 50))[0] != b">":
        return NULL
    while (at := find(at + 1, end, b"<")) < end:
        if at[1] == b"/" and past_name(at + 2, tag, True):
            break
    return at


cdef Place comment(Place at, Place end) noexcept:
    if at[0] != b"!" or at[1] != b"-" or at[2] != b"-":
        return NULL
    at += 3
    if at[at[0] == b"-"] == b">":
        return at + (at[0] == b"-") + 1
    while (at := find(at, end, b"-")) < end:
        if at[1] == b"-" and at[2 + (at[2] == b"!")] == b">":
            return at + 3 + (at[2] == b"!")
        at += 1
    return end


def other_tags(bytes source not None):
    from caes_spiders.page.scan import RAW_TEXT_TAGS, WATCHED_TAGS

    cdef bytes watched_tags = WATCHED_TAGS + b"|"
    cdef const char *watched = watched_tags
    cdef tuple raw_text_tags = tuple([tag + b"|" for tag in RAW_TEXT_TAGS])
    cdef Place at = source, end = at + len(source), start, passed
    cdef set found = set()
    while (start := find(at, end, b"<")) < end:
        at = start + 1
        passed = end_tag(at) or common_tag(at, end) or plain_tag(at, end, watched) or comment(at, end)
        if passed := passed or closed_tag(at, end) or raw_text(at, end, raw_text_tags):
            at = passed
        elif BYTE_KINDS[at[at[0] == b"/"]] & LETTER:
            at = attributes(until(at + 1, end, AFTER_TAG_NAME), end, end - at)
            found.add(start[: at - start])
    return found
