# The loops whose Python is a regular expression or numpy, and would be many times slower as a plain loop.
# Each file names the functions that it stands in for. Indexes are checked, except where a loop says otherwise.

from cpython.unicode cimport PyUnicode_DATA, PyUnicode_KIND, PyUnicode_READ
from libc.stdint cimport int32_t, uint8_t, uint32_t
from libc.string cimport memchr, memcmp, memset

import re
import zlib
from functools import lru_cache

include "typed.pxi"
include "texts.pxi"
include "stems.pxi"
include "scan.pxi"
include "tokens.pxi"
include "trees.pxi"
