# cython: language_level=3, cdivision=True, binding=False, infer_types=True
"""The kernel, as one module. Each file names the Python functions that it stands in for.

Indexes are checked as in Python, except in the few loops that say otherwise.
"""

cimport cython
from cpython.buffer cimport PyBUF_SIMPLE, PyBuffer_Release, PyObject_GetBuffer
from cpython.bytearray cimport PyByteArray_FromStringAndSize
from cpython.bytes cimport PyBytes_FromStringAndSize
from cpython.list cimport PyList_GET_ITEM
from cpython.mem cimport PyMem_Free, PyMem_Realloc
from cpython.unicode cimport PyUnicode_DATA, PyUnicode_DecodeUTF8, PyUnicode_KIND, PyUnicode_READ
from libc.stdint cimport int32_t, uint8_t, uint16_t, uint32_t, uint64_t, uintptr_t
from libc.string cimport memchr, memcmp, memcpy, memset

import ctypes
import re
import zlib
from functools import lru_cache
from unicodedata import normalize

import numpy as np
import selectolax.lexbor

cdef extern from *:
    const unsigned long SOURCES_CHECKSUM  # from setup.py

BUILT_FROM = SOURCES_CHECKSUM

include "lists.pxi"
include "texts.pxi"
include "stems.pxi"
include "lexbor.pxi"
include "walk.pxi"
include "select.pxi"
include "scan.pxi"
include "measures.pxi"
include "tokens.pxi"
include "trees.pxi"
