# The parser's own functions, found in selectolax's library. They are all that the kernel knows of a tree, so
# it depends on no layout of the parser's structures. An element's `mem_id` is its address.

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
cdef Number tag_number = <Number>lexbor("lxb_dom_node_tag_id_noi")
cdef Type node_type = <Type>lexbor("lxb_dom_node_type_noi")
cdef Text tag_name = <Text>lexbor("lxb_dom_element_qualified_name")
cdef Text attribute_name = <Text>lexbor("lxb_dom_attr_qualified_name")
cdef Text local_tag_name = <Text>lexbor("lxb_dom_element_local_name")
cdef Text local_attribute_name = <Text>lexbor("lxb_dom_attr_local_name_noi")
cdef Text attribute_value = <Text>lexbor("lxb_dom_attr_value_noi")
# This one makes a copy, which is freed with the tree.
cdef Text text_content = <Text>lexbor("lxb_dom_node_text_content")

cdef enum:  # as the DOM standard numbers them
    ELEMENT_NODE = 1
    TEXT_NODE = 3


cdef inline str read(Text part, void *owner):
    """Return a name, a value or a text, or None where there is none."""
    cdef size_t size = 0
    cdef const char *data = part(owner, &size)
    return None if data == NULL else PyUnicode_DecodeUTF8(<char *>data, size, "replace")


cdef inline bint is_named(Text part, void *owner, bytes name) except -1:
    cdef size_t size = 0
    cdef const char *data = part(owner, &size)
    return <size_t>len(name) == size and not memcmp(<char *>name, data, size)


@cython.final
cdef class OpenElements:
    """The elements from the root down to a walk's place. Few ever get one of the parser's objects."""

    cdef Buffer addresses
    cdef list objects
    """For each level, the last object made there: for the open element, or for one before it."""
    cdef Py_ssize_t known
    """On this many levels, the object is the open element's."""

    def __init__(self, root):
        self.addresses, self.objects, self.known = Buffer(), [root], 1

    cdef inline int push(self, void *element) except -1:
        return self.addresses.add(&element, sizeof(element))

    cdef inline void *pop(self) noexcept:
        self.addresses.size -= sizeof(void *)
        cdef Py_ssize_t depth = self.addresses.size // sizeof(void *)
        self.known = min(self.known, depth)
        return (<void **>self.addresses.data)[depth]

    cdef object innermost(self):
        while self.known < <Py_ssize_t>(self.addresses.size // sizeof(void *)):
            raw = self.objects[self.known] if self.known < len(self.objects) else self.objects[-1].first_child
            while <uintptr_t>raw.mem_id != (<uintptr_t *>self.addresses.data)[self.known]:
                raw = raw.next
            self.objects[self.known :] = [raw]
            self.known += 1
        return self.objects[self.known - 1]
