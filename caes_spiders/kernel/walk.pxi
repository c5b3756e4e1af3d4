# The twin of `walk` in page/walk.py, step for step. It makes no object for a node of the parser's tree, and
# elements with the same attributes mostly share one dictionary. Last come the twins for page/outline.py.


cdef enum:
    MARKING_SLOTS = 1024
    NAME_SLOTS = 128

ctypedef struct Marking:
    # The first element that has some attributes, and what the walk needs to know of them.
    void *element
    Py_ssize_t node
    bint is_named
    long style_flags


@cython.final
cdef class Markings:
    """The attributes met lately on a page. Of two that hash alike, the later one takes the slot."""

    cdef Marking markings[MARKING_SLOTS]
    cdef const char *name_addresses[NAME_SLOTS]
    cdef list names, attributes, classes
    cdef dict strings
    cdef object watched, flags_of

    def __init__(self, outline, watched, flags_of):
        self.attributes, self.classes = outline.attributes, outline.classes
        self.names, self.strings, self.watched, self.flags_of = [None] * NAME_SLOTS, {}, watched, flags_of

    cdef Marking *add(self, void *element) except NULL:
        """Add the next node's attributes and classes to the outline."""
        cdef Marking *marking = &self.markings[attributes_hash(element) % MARKING_SLOTS]
        if marking.element != NULL and have_same_attributes(element, marking.element):
            self.attributes.append(self.attributes[marking.node])
            self.classes.append(self.classes[marking.node])
            return marking
        marking[0] = Marking(element, len(self.attributes), False, 0)
        cdef dict attributes = {}
        cdef void *attribute = first_attribute(element)
        while attribute != NULL:
            name = self.name_of(attribute)
            attributes[name] = read(attribute_value, attribute)
            marking.is_named = marking.is_named or name in self.watched
            attribute = next_attribute(attribute)
        classes = attributes.get("class") or ""
        self.attributes.append(attributes)
        self.classes.append(self.strings.setdefault(classes, classes))
        if marking.is_named and ("style" in attributes or "hidden" in attributes):
            marking.style_flags = self.flags_of(attributes)
        return marking

    cdef inline object name_of(self, void *attribute):
        cdef size_t size
        cdef const char *address = attribute_name(attribute, &size)
        cdef Py_ssize_t slot = mixed(0, <uintptr_t>address) % NAME_SLOTS
        if self.name_addresses[slot] != address:
            self.name_addresses[slot], self.names[slot] = address, read(attribute_name, attribute)
        return self.names[slot]


cdef inline uint64_t mixed(uint64_t state, uint64_t more) noexcept:
    return (state ^ more) * <uint64_t>0x9E3779B97F4A7C15ULL >> 24


cdef uint64_t attributes_hash(void *element) noexcept:
    """Hash the length and the end of each value, which is where most differ."""
    cdef uint64_t state = 0, end
    cdef size_t size
    cdef const char *value
    cdef void *attribute = first_attribute(element)
    while attribute != NULL:
        size = end = 0
        value = attribute_value(attribute, &size)
        for place in range(size - min(size, sizeof(end)), size):
            end = end * 131 + value[place]
        state, attribute = mixed(state + size, end), next_attribute(attribute)
    return state


cdef bint have_same_attributes(void *element, void *other) noexcept:
    element, other = first_attribute(element), first_attribute(other)
    while element != NULL and other != NULL:
        if not (is_same(attribute_name, element, other) and is_same(attribute_value, element, other)):
            return False
        element, other = next_attribute(element), next_attribute(other)
    return element == other


cdef bint is_formula(void *script) except -1:
    cdef void *attribute = first_attribute(script)
    while attribute != NULL and not is_named(attribute_name, attribute, b"type"):
        attribute = next_attribute(attribute)
    return attribute != NULL and (read(attribute_value, attribute) or "").startswith("math/tex")


def walk(root):
    from caes_spiders.page import tags as meanings, walk as plain

    cdef int BLOCK = meanings.BLOCK, INLINE = meanings.INLINE, BREAK = meanings.BREAK
    cdef int OPAQUE = meanings.OPAQUE, UNSEEN = meanings.UNSEEN
    cdef long PRE = plain.PRE, CODE = plain.CODE, HIDDEN = plain.Inside.HIDDEN, STRUCK = plain.Inside.STRUCK
    cdef Py_ssize_t MAX_DEPTH = plain.MAX_DEPTH, MAX_ELEMENTS = plain.MAX_ELEMENTS
    cdef dict kinds_by_number = plain.KINDS_BY_NUMBER

    outline = plain.Outline(root)
    cdef list element_ids = outline.element_ids, tags = outline.tags
    cdef list parents = outline.parents, depths = outline.depths, ends = outline.ends, flags = outline.flags
    cdef list starts = outline.starts, stops = outline.stops, runs = outline.runs
    cdef list run_nodes = outline.run_nodes, unseen = outline.unseen
    cdef set named = outline.named
    cdef bint rendered = plain.BOX_ATTRIBUTE in root.attributes
    cdef Markings markings = Markings(outline, meanings.WATCHED_ATTRIBUTES, plain.style_flags)
    cdef Marking *marking
    cdef OpenElements opened = OpenElements(root)
    cdef list holders = [0], openings = [], block_nodes = []
    cdef Py_ssize_t node = -1, count = 0, depth = 0
    cdef long inside = 0, own_flags
    cdef int kind
    cdef str gap = "", text, tag, last
    cdef bint new_block = True, just_closed = False, seam = False

    cdef void *raw = <void *><uintptr_t>root.mem_id
    while True:
        # The text up to the next tag.
        text = ""
        while raw != NULL and node_type(raw) != ELEMENT_NODE:
            if node_type(raw) == TEXT_NODE:
                text += read(text_content, raw) or ""
            raw = next_sibling(raw)
        if text and text.isspace():
            gap = gap + text if inside & PRE else gap or " "
        elif text:
            if new_block:
                openings.append(shared(len(runs)))
                block_nodes.append(holders[-1])
                gap = "\n"
            elif seam and not gap and text[0].isalnum():
                last = runs[-1]
                gap = " " if last[-1].isalnum() else ""
            runs.append(gap + text)
            run_nodes.append(shared(node))
            gap = ""
            new_block = just_closed = seam = False

        # The end of the open element.
        if raw == NULL:
            ends[node], stops[node] = shared(count), shared(len(runs))
            if not node:
                break
            if <Py_ssize_t>holders[-1] == node:
                holders.pop()
                new_block = True
            just_closed = <str>tags[node] != "wbr"
            raw, node, depth = next_sibling(opened.pop()), parents[node], depth - 1
            inside = flags[node]
            continue

        # The start of an element.
        opened.push(raw)
        tag, kind, own_flags = kinds_by_number.get(tag_number(raw)) or (read(tag_name, raw) or "", INLINE, 0)
        if kind == UNSEEN:
            unseen.append(opened.innermost())
            if not (tag == "script" and is_formula(raw)):
                raw = next_sibling(opened.pop())
                continue
            kind = OPAQUE
        if depth > MAX_DEPTH or count >= MAX_ELEMENTS:
            raise plain.TooLargeError
        inside |= own_flags
        marking = markings.add(raw)
        if marking.is_named:
            named.add(shared(count))
            if depth > 1 and not rendered:
                inside |= marking.style_flags
        if rendered:
            outline.boxes.append(box := plain.read_box(outline.attributes[count].get(plain.BOX_ATTRIBUTE)))
            inside = inside & ~HIDDEN | box.hidden * HIDDEN | box.struck * STRUCK
        parents.append(shared(node))
        element_ids.append(<uintptr_t>raw)
        tags.append(tag)
        depths.append(shared(depth))
        flags.append(shared(inside))
        starts.append(shared(len(runs)))
        ends.append(0)
        stops.append(0)
        node, count, depth, raw = count, count + 1, depth + 1, first_child(raw)
        if kind == BLOCK:
            holders.append(shared(node))
            new_block = True
        elif kind == INLINE:
            seam = seam or (just_closed and not inside & CODE)
        elif kind == BREAK:
            new_block = new_block or (gap == "\n" and not inside & PRE)
            gap = "\n"
        elif kind == OPAQUE:
            gap, raw = gap or " ", NULL

    Block, blank, blocks = plain.Block, object.__new__, outline.blocks
    for holder, start, stop in zip(block_nodes, openings, [*openings[1:], len(runs)]):
        blocks.append(block := blank(Block))  # its `__init__` would run in Python
        text = runs[start] if stop == start + 1 else "".join(runs[start:stop])
        block.text, block.node, block.start, block.stop = folded(text), holder, start, stop
    return outline


cpdef str folded(str text):
    text = text.strip()
    cdef Characters characters = characters_of(text)
    cdef uint32_t code, before = 0
    for at in range(characters.length):
        code = code_at(characters, at)
        if before == code == 32 or (not 32 <= code < 127 and (<Py_UCS4>code).isspace()):
            return " ".join(text.split())
        before = code
    return text


def watched_values(outline, tuple names not None):
    cdef list all_attributes = outline.attributes
    cdef dict found = {}, attributes
    for node in <set?>outline.named:
        attributes, joined = all_attributes[node], None
        for name in names:
            if value := attributes.get(name):
                joined = found[node] = f"{joined} {value}" if joined else value
    return found
