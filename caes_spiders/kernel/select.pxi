# The twin of `matching` in page/element.py. It answers selectors that only list tags, or only attributes.

cdef object TAG_LIST = re.compile(r"[a-z][a-z\d-]*(?:, [a-z][a-z\d-]*)*", re.ASCII)
cdef object ATTRIBUTE_LIST = re.compile(r"\[[a-z][a-z\d_-]*\](?:, \[[a-z][a-z\d_-]*\])*", re.ASCII)


def matching(root, str css not None):
    cdef bint by_tag = TAG_LIST.fullmatch(css) is not None
    if not (by_tag or ATTRIBUTE_LIST.fullmatch(css)):
        from caes_spiders.kernel import IN_PYTHON

        return IN_PYTHON["matching"](root, css)
    cdef list names = [name.strip("[]").encode() for name in css.split(", ")], found = []
    cdef OpenElements opened = OpenElements(root)
    cdef void *raw = <void *><uintptr_t>root.mem_id
    while True:
        if raw == NULL:
            raw = opened.pop()
            if not opened.addresses.size:
                return found
            raw = next_sibling(raw)
        elif node_type(raw) == ELEMENT_NODE or not opened.addresses.size:
            opened.push(raw)
            if node_type(raw) == ELEMENT_NODE and (
                is_among(local_tag_name, raw, names) if by_tag else has_attribute(raw, names)
            ):
                found.append(opened.innermost())
            raw = first_child(raw)
        else:
            raw = next_sibling(raw)


cdef inline bint has_attribute(void *element, list names) except -1:
    cdef void *attribute = first_attribute(element)
    while attribute != NULL and not is_among(local_attribute_name, attribute, names):
        attribute = next_attribute(attribute)
    return attribute != NULL


cdef inline bint is_among(Text part, void *owner, list names) except -1:
    cdef size_t size = 0
    cdef const char *data = part(owner, &size)
    cdef bytes name
    for name in names:
        if <size_t>len(name) == size and not memcmp(<char *>name, data, size):
            return True
    return False
