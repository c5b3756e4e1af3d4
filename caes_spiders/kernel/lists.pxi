# Twins of `as_array`, `numbered`, `places_by_value` and `path_numbers` in page/numbering.py.

# Every page's lists share these. They lie together in memory, and need be neither made nor freed.
cdef enum:
    SHARED_COUNT = 16384

cdef list SHARED_INTS = list(range(SHARED_COUNT))
cdef object frombuffer = np.frombuffer, INTS = np.dtype(np.intp), FLOATS = np.dtype(np.float64)


cdef inline object shared(Py_ssize_t number):
    return <object>PyList_GET_ITEM(SHARED_INTS, number) if 0 <= number < SHARED_COUNT else <object>number


@cython.final
cdef class Buffer:
    """Bytes that grow at the end."""

    cdef char *data
    cdef size_t size, room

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

    cdef inline int add(self, const void *more, size_t size) except -1:
        memcpy(self.reserved(size), more, size)
        self.size += size
        return 0

    cdef inline int add_number(self, Py_ssize_t number) except -1:
        (<Py_ssize_t *>self.reserved(sizeof(number)))[0] = number
        self.size += sizeof(number)
        return 0

    cdef bytearray copy(self):
        return PyByteArray_FromStringAndSize(self.data, self.size)

    cdef object numbers(self):
        return frombuffer(self.copy(), INTS)


@cython.final
@cython.no_gc
cdef class Cells:
    """The memory of an array. This is far quicker to get than a typed view, where arrays are short and many."""

    cdef Py_buffer view
    cdef size_t count

    def __cinit__(self, array, kind):
        if array.dtype is not kind and array.dtype != kind:
            raise TypeError(f"an array of {kind} is needed")
        PyObject_GetBuffer(array, &self.view, PyBUF_SIMPLE)
        self.count = self.view.len // self.view.itemsize

    def __dealloc__(self):
        PyBuffer_Release(&self.view)


def as_array(list numbers not None):
    cdef bytearray array = PyByteArray_FromStringAndSize(NULL, len(numbers) * sizeof(Py_ssize_t))
    cdef Py_ssize_t *cells = <Py_ssize_t *><char *>array
    for place in range(len(numbers)):
        cells[place] = numbers[place]
    return frombuffer(array, INTS)


def numbered(values):
    cdef dict number_of = {}
    cdef Buffer numbers = Buffer()
    for value in values:
        numbers.add_number(number_of.setdefault(value, shared(len(number_of))))
    return numbers.numbers(), list(number_of)


def places_by_value(list values not None):
    cdef dict places = {}
    cdef list found
    for place in range(len(values)):
        found = places.get(values[place])
        if found is None:
            found = places[values[place]] = []
        found.append(shared(place))
    return places


def path_numbers(list parents not None, list tags not None):
    cdef list steps = [{}], paths = [0]
    cdef dict longer
    for node in range(1, len(tags)):
        longer = steps[paths[parents[node]]]
        path = longer.get(tags[node])
        if path is None:
            path = longer[tags[node]] = shared(len(steps))
            steps.append({})
        paths.append(path)
    return paths
