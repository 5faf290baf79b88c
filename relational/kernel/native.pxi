# cython: infer_types=True
# The compiled twin of native.py, which says what each name is for.

cimport cython
from cython cimport cast, ccall, cclass, cfunc, declare, final, trashcan
from cpython.list cimport PyList_GET_ITEM
from cpython.mem cimport PyMem_Free, PyMem_Realloc
from cpython.ref cimport PyObject

from typing import Any, TypeAlias

ctypedef long long Word
ctypedef Py_ssize_t Index
ctypedef bint Flag
ctypedef Word* Words
ctypedef list Pins

cdef extern from "Python.h":
    Index reference_count "Py_REFCNT" (PyObject*)
    Flag rarely "unlikely" (Flag)


cdef class Buffer:
    cdef Words words
    cdef Index capacity

    def __dealloc__(self):
        PyMem_Free(self.words)


cdef int resize(Buffer buffer, Index capacity) except -1:
    cdef Words words = <Words>PyMem_Realloc(buffer.words, capacity * sizeof(Word))
    if words == NULL:
        raise MemoryError
    buffer.words, buffer.capacity = words, capacity
    return 0


cdef inline Pins new_pins():
    return []


cdef inline Word add_pin(Pins pins, object value) except -1:
    pins.append(value)
    return <size_t><PyObject*>value


cdef inline void share_pins(Pins pins, Pins others) noexcept:
    pass


cdef inline object pinned(object owner, Word address):
    return <object><PyObject*><size_t>address


cdef inline PyObject* borrowed(object owner, Word address) noexcept:
    return <PyObject*><size_t>address


cdef inline Index references(list items, Index position) noexcept:
    return reference_count(PyList_GET_ITEM(items, position))


cdef inline Index count_bits(Word bits) noexcept:
    """Of 32 bits, added up in twos, in fours and in eights."""
    bits -= (bits >> 1) & 0x55555555
    bits = (bits & 0x33333333) + ((bits >> 2) & 0x33333333)
    return ((((bits + (bits >> 4)) & 0x0F0F0F0F) * 0x01010101) >> 24) & 0xFF


cdef inline Word address_of(object value) noexcept:
    return <size_t><PyObject*>value


cdef extern from *:
    """
    #ifdef _MSC_VER
    #include <intrin.h>
    #define __builtin_ctzll _tzcnt_u64
    #endif
    """
    int lowest_bit "__builtin_ctzll" (Word bits)
