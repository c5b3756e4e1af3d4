# The twin of `walk` in page/walk.py, step for step. It makes no object for a node of the parser's tree, and
# elements with the same attributes share one dictionary. Last comes `watched_values` of page/outline.py.


@cython.final
@cython.no_gc
cdef class Marking:
    """An element's attributes, and what the walk needs to know of them."""

    cdef dict attributes
    cdef str classes
    cdef bint is_named
    cdef long style_flags


@cython.final
cdef class Markings:
    """The markings met so far on a page."""

    cdef dict by_source, strings
    cdef Buffer source
    cdef object watched, flags_of

    def __init__(self, watched, flags_of):
        self.by_source, self.strings, self.source = {}, {}, Buffer()
        self.watched, self.flags_of = watched, flags_of

    cdef Marking of(self, void *element):
        cdef void *attribute = first_attribute(element)
        while attribute != NULL:
            copy(attribute_name, attribute, self.source)
            copy(attribute_value, attribute, self.source)
            attribute = next_attribute(attribute)
        source = self.source.taken()
        cdef Marking marking = self.by_source.get(source)
        if marking is None:
            marking = self.by_source[source] = self.new(element)
        return marking

    cdef Marking new(self, void *element):
        cdef Marking marking = Marking.__new__(Marking)
        cdef dict attributes = {}
        cdef void *attribute = first_attribute(element)
        while attribute != NULL:
            name = self.shared(read(attribute_name, attribute))
            attributes[name] = read(attribute_value, attribute)
            marking.is_named = marking.is_named or name in self.watched
            attribute = next_attribute(attribute)
        marking.attributes, marking.classes = attributes, self.shared(attributes.get("class") or "")
        if marking.is_named and ("style" in attributes or "hidden" in attributes):
            marking.style_flags = self.flags_of(attributes)
        return marking

    cdef inline str shared(self, str text):
        return self.strings.setdefault(text, text)


def walk(root):
    from caes_spiders.page import tags as meanings, walk as plain

    cdef int BLOCK = meanings.BLOCK, INLINE = meanings.INLINE, BREAK = meanings.BREAK
    cdef int OPAQUE = meanings.OPAQUE, UNSEEN = meanings.UNSEEN
    cdef long PRE = plain.PRE, CODE = plain.CODE, HIDDEN = plain.Inside.HIDDEN, STRUCK = plain.Inside.STRUCK
    cdef Py_ssize_t MAX_DEPTH = plain.MAX_DEPTH, MAX_ELEMENTS = plain.MAX_ELEMENTS
    cdef dict kinds_by_number = plain.KINDS_BY_NUMBER

    outline = plain.Outline(root)
    cdef list element_ids = outline.element_ids, tags = outline.tags, classes = outline.classes
    cdef list parents = outline.parents, depths = outline.depths, ends = outline.ends, flags = outline.flags
    cdef list starts = outline.starts, stops = outline.stops, runs = outline.runs
    cdef list run_nodes = outline.run_nodes, all_attributes = outline.attributes
    cdef set named = outline.named
    cdef bint rendered = plain.BOX_ATTRIBUTE in root.attributes
    cdef Markings markings = Markings(meanings.WATCHED_ATTRIBUTES, plain.style_flags)
    cdef Marking marking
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
            outline.unseen.append(unseen := opened.innermost())
            if not (tag == "script" and unseen.attrs.sget("type").startswith("math/tex")):
                raw = next_sibling(opened.pop())
                continue
            kind = OPAQUE
        if depth > MAX_DEPTH or count >= MAX_ELEMENTS:
            raise plain.TooLargeError
        inside |= own_flags
        marking = markings.of(raw)
        if marking.is_named:
            named.add(shared(count))
            if depth > 1 and not rendered:
                inside |= marking.style_flags
        if rendered:
            outline.boxes.append(box := plain.read_box(marking.attributes.get(plain.BOX_ATTRIBUTE)))
            inside = inside & ~HIDDEN | box.hidden * HIDDEN | box.struck * STRUCK
        all_attributes.append(marking.attributes)
        classes.append(marking.classes)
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
        block.text, block.node, block.start, block.stop = folded_runs(runs, start, stop), holder, start, stop
    return outline


cdef str folded_runs(list runs, Py_ssize_t start, Py_ssize_t stop):
    cdef str text = (runs[start] if stop == start + 1 else "".join(runs[start:stop])).strip()
    cdef Py_UCS4 character, before = 0
    for character in text:
        if character.isspace() and (character != " " or before == " "):
            return " ".join(text.split())
        before = character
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
