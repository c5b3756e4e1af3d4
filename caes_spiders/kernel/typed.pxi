# The C forms of the names in typed.py.

cimport cython
from cpython.bytearray cimport PyByteArray_FromStringAndSize
from cpython.list cimport PyList_GET_ITEM
from cpython.mem cimport PyMem_Free, PyMem_Realloc

import numpy as np

ctypedef Py_ssize_t Index
ctypedef bint Flag

cdef enum:
    SHARED_COUNT = 16384

cdef list SHARED_INTS = list(range(SHARED_COUNT))
cdef object frombuffer = np.frombuffer, INTS = np.dtype(np.intp)


cdef inline object shared(Index number):
    return <object>PyList_GET_ITEM(SHARED_INTS, number) if 0 <= number < SHARED_COUNT else <object>number


@cython.final
cdef class Numbers:
    cdef char *data
    cdef size_t size, room  # in bytes

    def __dealloc__(self):
        PyMem_Free(self.data)

    cdef inline char *reserved(self, size_t size) except NULL:
        """Return the end, with room for so many bytes after it."""
        cdef void *moved
        if self.size + size >= self.room:
            room = max(2 * self.room, self.size + size + 1)
            moved = PyMem_Realloc(self.data, room)
            if moved == NULL:
                raise MemoryError
            self.data, self.room = <char *>moved, room
        return self.data + self.size

    cdef inline int append(self, Index number) except -1:
        (<Index *>self.reserved(sizeof(number)))[0] = number
        self.size += sizeof(number)
        return 0

    cdef bytearray copy(self):
        return PyByteArray_FromStringAndSize(self.data, self.size)

    cdef object array(self):
        return frombuffer(self.copy(), INTS)
