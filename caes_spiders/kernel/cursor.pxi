# The C form of cursor.py. It calls the parser's own functions, found in selectolax's library, and so depends
# on no layout of the parser's structures. An element's `mem_id` is its pointer.

from cpython.unicode cimport PyUnicode_DecodeUTF8
from libc.stdint cimport uint32_t, uint64_t, uintptr_t
from libc.string cimport memcmp, memcpy

import ctypes

import selectolax.lexbor

ctypedef void *(*Step)(void *) noexcept nogil
ctypedef uintptr_t (*Number)(void *) noexcept nogil
ctypedef int (*Type)(void *) noexcept nogil
ctypedef const char *(*Text)(void *, size_t *) noexcept nogil

cdef object LIBRARY = ctypes.CDLL(selectolax.lexbor.__file__)


cdef void *lexbor(str name) except NULL:
    if not hasattr(LIBRARY, name):
        raise ImportError(f"this build of selectolax does not export {name}")
    return <void *><uintptr_t>ctypes.cast(getattr(LIBRARY, name), ctypes.c_void_p).value


cdef Step first_child = <Step>lexbor("lxb_dom_node_first_child_noi")
cdef Step next_sibling = <Step>lexbor("lxb_dom_node_next_noi")
cdef Step first_attribute = <Step>lexbor("lxb_dom_element_first_attribute_noi")
cdef Step next_attribute = <Step>lexbor("lxb_dom_element_next_attribute_noi")
cdef Number tag_id = <Number>lexbor("lxb_dom_node_tag_id_noi")
cdef Type node_type = <Type>lexbor("lxb_dom_node_type_noi")
cdef Text tag_name = <Text>lexbor("lxb_dom_element_qualified_name")
cdef Text attribute_name = <Text>lexbor("lxb_dom_attr_qualified_name")
cdef Text attribute_value = <Text>lexbor("lxb_dom_attr_value_noi")
# This one makes a copy, which is freed with the tree.
cdef Text text_content = <Text>lexbor("lxb_dom_node_text_content")

cdef enum:
    ELEMENT_NODE = 1  # as the DOM standard numbers them
    TEXT_NODE = 3
    CLASS_SLOTS = 1024
    NAME_SLOTS = 256

cdef enum Use:
    OTHER, CLASS, INDEXED

ctypedef struct Written:
    const char *data
    size_t size


cdef inline str read(Text part, void *owner):
    """Return a name, a value or a text, or None where there is none."""
    cdef size_t size = 0
    cdef const char *data = part(owner, &size)
    return None if data == NULL else PyUnicode_DecodeUTF8(<char *>data, size, "replace")


cdef inline uint64_t mixed(uint64_t state, uint64_t more) noexcept:
    return (state ^ more) * <uint64_t>0x9E3779B97F4A7C15ULL >> 24


@cython.final
@cython.no_gc
cdef class Cursor:
    """It is also the list of the entered elements' attributes, as those of most are never asked for."""

    cdef void *raw
    cdef Numbers opened, elements
    cdef list objects  # for each level, the last of the parser's objects that was made there
    cdef Index known  # on this many levels, that object is the open element's
    cdef object root, indexed_names, indexed
    cdef str classes
    cdef set attribute_names
    # One string for each name and each class. Of two that hash alike, the later one takes the slot.
    cdef list attributes, names, class_strings
    cdef const char *name_pointers[NAME_SLOTS]
    cdef Use uses[NAME_SLOTS]
    cdef Written class_values[CLASS_SLOTS]

    def __cinit__(self, root, indexed_names):
        self.root, self.raw, self.indexed_names = root, <void *><uintptr_t>root.mem_id, indexed_names
        self.opened, self.elements, self.objects, self.known = Numbers(), Numbers(), [root], 1
        self.attribute_names, self.attributes = set(), []
        self.names, self.class_strings = [None] * NAME_SLOTS, [""] * CLASS_SLOTS

    cdef inline str read_text(self):
        cdef str text = ""
        cdef int kind
        while self.raw != NULL and (kind := node_type(self.raw)) != ELEMENT_NODE:
            if kind == TEXT_NODE:
                text += read(text_content, self.raw) or ""
            self.raw = next_sibling(self.raw)
        return text

    cdef inline Index tag_number(self) noexcept:
        return -1 if self.raw == NULL else <Index>tag_id(self.raw)

    cdef object element(self):
        self.opened.append(<Index>self.raw)
        while self.known < <Index>(self.opened.size // sizeof(Index)):
            raw = self.objects[self.known] if self.known < len(self.objects) else self.objects[-1].first_child
            while <uintptr_t>raw.mem_id != (<uintptr_t *>self.opened.data)[self.known]:
                raw = raw.next
            self.objects[self.known :] = [raw]
            self.known += 1
        self.pop()
        return self.objects[self.known]

    cdef inline void *pop(self) noexcept:
        self.opened.size -= sizeof(Index)
        cdef Index depth = self.opened.size // sizeof(Index)
        self.known = min(self.known, depth)
        return (<void **>self.opened.data)[depth]

    cdef inline str tag(self):
        return read(tag_name, self.raw) or ""

    cdef inline int skip(self) except -1:
        cdef void *attribute = first_attribute(self.raw)
        while attribute != NULL:
            self.slot_of(attribute)
            attribute = next_attribute(attribute)
        self.raw = next_sibling(self.raw)
        return 0

    cdef inline int enter(self, bint is_opaque) except -1:
        cdef void *attribute = first_attribute(self.raw)
        self.opened.append(<Index>self.raw)
        self.elements.append(<Index>self.raw)
        self.attributes.append(None)
        self.classes, self.indexed = "", ()
        while attribute != NULL:
            slot = self.slot_of(attribute)
            if self.uses[slot] == CLASS:
                self.classes = self.class_of(attribute)
            elif self.uses[slot] == INDEXED:
                self.indexed += ((self.names[slot], read(attribute_value, attribute) or ""),)
            attribute = next_attribute(attribute)
        self.raw = NULL if is_opaque else first_child(self.raw)
        return 0

    cdef inline void leave(self) noexcept:
        self.raw = next_sibling(self.pop())

    cdef tuple entered(self):
        return memoryview(self.elements.copy()).cast("P"), self

    def __len__(self):
        return len(self.attributes)

    def __getitem__(self, Index node):
        cdef dict attributes = self.attributes[node]
        cdef void *attribute
        if attributes is None:
            attributes = self.attributes[node] = {}
            attribute = first_attribute((<void **>self.elements.data)[node + len(self.attributes) * (node < 0)])
            while attribute != NULL:
                attributes[self.names[self.slot_of(attribute)]] = read(attribute_value, attribute)
                attribute = next_attribute(attribute)
        return attributes

    cdef inline Index slot_of(self, void *attribute) except -1:
        """The parser keeps each name once, so its pointer tells it."""
        cdef size_t size
        cdef const char *pointer = attribute_name(attribute, &size)
        cdef Index slot = mixed(0, <uintptr_t>pointer) % NAME_SLOTS
        if self.name_pointers[slot] != pointer:
            self.names[slot] = name = read(attribute_name, attribute)
            self.name_pointers[slot] = pointer
            self.uses[slot] = CLASS if name == "class" else INDEXED if name in self.indexed_names else OTHER
            self.attribute_names.add(name)
        return slot

    cdef inline str class_of(self, void *attribute):
        cdef size_t size = 0
        cdef const char *data = attribute_value(attribute, &size)
        cdef uint64_t end = 0  # where most values differ
        if not size:
            return ""
        memcpy(&end, data + size - min(size, sizeof(end)), min(size, sizeof(end)))
        cdef Index slot = mixed(mixed(size, end >> 32), <uint32_t>end) % CLASS_SLOTS
        if self.class_values[slot].size != size or memcmp(self.class_values[slot].data, data, size):
            self.class_values[slot], self.class_strings[slot] = Written(data, size), read(attribute_value, attribute)
        return self.class_strings[slot]
