# The twin of `walk` in page/walk.py, step for step. It makes no object for a node of the parser's tree, and
# no dictionary of attributes until one is asked for. Last come the twins of `folded` and `short_texts` in
# page/outline.py, and of `shown_runs` in page/money/text.py.

cdef extern from "Python.h":
    void PyObject_GC_UnTrack(void *container)

cdef enum:
    CLASS_SLOTS = 1024
    NAME_SLOTS = 128

ctypedef struct Written:
    const char *data
    size_t size


@cython.final
@cython.no_gc
cdef class AttributeList:
    """Each node's attributes, read from the tree on first use. Those of most nodes are never asked for."""

    cdef object root  # keeps the tree alive
    cdef Buffer elements
    cdef list known, names
    cdef const char *name_addresses[NAME_SLOTS]

    def __cinit__(self, root):
        self.root, self.elements, self.known, self.names = root, Buffer(), [], [None] * NAME_SLOTS

    def __len__(self):
        return len(self.known)

    def __getitem__(self, Py_ssize_t node):
        cdef dict attributes = self.known[node]
        cdef void *attribute
        if attributes is None:
            attributes = {}
            attribute = first_attribute((<void **>self.elements.data)[node % len(self.known)])
            while attribute != NULL:
                attributes[self.name_of(attribute)] = read(attribute_value, attribute)
                attribute = next_attribute(attribute)
            self.known[node] = attributes
        return attributes

    cdef inline int add(self, void *element) except -1:
        self.known.append(None)
        return self.elements.add(&element, sizeof(element))

    cdef inline str name_of(self, void *attribute):
        """The parser keeps each name once, so its address tells it."""
        cdef size_t size
        cdef const char *address = attribute_name(attribute, &size)
        cdef Py_ssize_t slot = mixed(0, <uintptr_t>address) % NAME_SLOTS
        if self.name_addresses[slot] != address:
            self.name_addresses[slot], self.names[slot] = address, read(attribute_name, attribute)
        return self.names[slot]


@cython.final
cdef class ClassValues:
    """One string for each value of `class`. Of two values that hash alike, the later one takes the slot."""

    cdef Written written[CLASS_SLOTS]
    cdef list strings

    def __cinit__(self):
        self.strings = [""] * CLASS_SLOTS

    cdef inline object of(self, void *attribute):
        cdef size_t size = 0
        cdef const char *data = attribute_value(attribute, &size)
        cdef uint64_t end = 0  # where most values differ
        if not size:
            return ""
        memcpy(&end, data + size - min(size, sizeof(end)), min(size, sizeof(end)))
        cdef Py_ssize_t slot = mixed(mixed(size, end >> 32), <uint32_t>end) % CLASS_SLOTS
        if self.written[slot].size != size or memcmp(self.written[slot].data, data, size):
            self.written[slot], self.strings[slot] = Written(data, size), read(attribute_value, attribute)
        return self.strings[slot]


cdef inline uint64_t mixed(uint64_t state, uint64_t more) noexcept:
    return (state ^ more) * <uint64_t>0x9E3779B97F4A7C15ULL >> 24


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
    cdef list tags = outline.tags, classes = outline.classes
    cdef list parents = outline.parents, depths = outline.depths, ends = outline.ends, flags = outline.flags
    cdef list starts = outline.starts, stops = outline.stops, runs = outline.runs
    cdef list run_nodes = outline.run_nodes, unseen = outline.unseen
    cdef set named = outline.named
    cdef bint rendered = plain.BOX_ATTRIBUTE in root.attributes
    cdef AttributeList attributes = AttributeList(root)
    cdef ClassValues class_values = ClassValues()
    cdef dict values = outline.values, style_flags = {}, by_node
    cdef void *attribute
    cdef OpenElements opened = OpenElements(root)
    cdef list holders = [0], openings = [], block_nodes = []
    cdef Py_ssize_t node = -1, count = 0, depth = 0
    cdef long inside = 0, own_flags
    cdef int kind
    cdef str gap = "", text, tag, last, name
    cdef bint new_block = True, just_closed = False, seam = False, is_styled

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
        attributes.add(raw)
        own_classes, attribute, is_styled = "", first_attribute(raw), depth > 1 and not rendered
        while attribute != NULL:
            name = attributes.name_of(attribute)
            if name == "class":
                own_classes = class_values.of(attribute)
            elif (by_node := values.get(name)) is not None:
                value = by_node[shared(count)] = read(attribute_value, attribute) or ""
                if name != "href":
                    named.add(shared(count))
                if is_styled and name == "style":
                    if value not in style_flags:
                        style_flags[value] = plain.style_flags(value)
                    inside |= <long>style_flags[value]
                elif is_styled and name == "hidden":
                    inside |= HIDDEN
            attribute = next_attribute(attribute)
        classes.append(own_classes)
        if rendered:
            outline.boxes.append(box := plain.read_box(attributes[count].get(plain.BOX_ATTRIBUTE)))
            inside = inside & ~HIDDEN | box.hidden * HIDDEN | box.struck * STRUCK
        parents.append(shared(node))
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

    outline.attributes, outline.element_ids = attributes, memoryview(attributes.elements.copy()).cast("P")
    Block, blank, blocks = plain.Block, object.__new__, outline.blocks
    for holder, start, stop in zip(block_nodes, openings, [*openings[1:], len(runs)]):
        blocks.append(block := blank(Block))  # its `__init__` would run in Python
        text = runs[start] if stop == start + 1 else "".join(runs[start:stop])
        block.text, block.node, block.start, block.stop = folded(text), holder, start, stop
        PyObject_GC_UnTrack(<void *>block)
    # Texts and numbers are part of no cycle, so the garbage collector need not go through what holds only them.
    for flat in (tags, classes, parents, depths, ends, flags, starts, stops, runs, run_nodes, blocks):
        PyObject_GC_UnTrack(<void *>flat)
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


def short_texts(outline, list nodes not None, Py_ssize_t most_runs):
    cdef list runs = outline.runs, starts = outline.starts, stops = outline.stops, texts = []
    cdef Py_ssize_t node, start, stop
    cdef str text
    for node in nodes:
        start, stop = starts[node], stops[node]
        if stop - start > most_runs:
            stop = start
        text = runs[start] if stop == start + 1 else "".join(runs[start:stop])
        texts.append(text.strip())
    return texts


def shown_runs(list runs not None, set line_starts not None, Py_ssize_t first, Py_ssize_t longest):
    cdef list shown = []
    cdef str run
    for index in range(len(runs)):
        run = (<str?>runs[index])[:longest]
        gap = "\n" if shared(first + index) in line_starts else " " if run[0].isspace() else ""
        shown.append(f"{gap}{folded(run)}{' ' if run[-1].isspace() else ''}")
    return shown
