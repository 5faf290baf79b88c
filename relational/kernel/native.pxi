# cython: infer_types=True
# The compiled twin of native.py, which says what each name is for.

cimport cython
from cython cimport cast, ccall, cclass, cfunc, declare, final, trashcan
from cpython.list cimport PyList_GET_ITEM
from cpython.mem cimport PyMem_Free, PyMem_Realloc
from cpython.ref cimport Py_INCREF, PyObject
from cpython.tuple cimport PyTuple_New, PyTuple_SET_ITEM

from typing import Any, TypeAlias

ctypedef long long Word
ctypedef Py_ssize_t Index
ctypedef bint Flag
ctypedef Word* Words
ctypedef list Pins

cdef extern from "Python.h":
    Index reference_count "Py_REFCNT" (PyObject*)
    void PyObject_GC_UnTrack(void*)
    Flag rarely "unlikely" (Flag)


cdef class Buffer:
    cdef Words words
    cdef Index capacity

    def __dealloc__(self):
        PyMem_Free(self.words)


# As NumPy does for a large array. Faults on small pages are a fifth of a large query's time.
cdef extern from *:
    """
    #ifdef __linux__
    #include <sys/mman.h>
    #define ask_for_huge_pages(at, size) \\
        madvise((void*)((size_t)(at) & ~4095), (size) + ((size_t)(at) & 4095), MADV_HUGEPAGE)
    #else
    #define ask_for_huge_pages(at, size)
    #endif
    """
    void ask_for_huge_pages(Words at, size_t size)


cdef int resize(Buffer buffer, Index capacity) except -1:
    cdef Words words = <Words>PyMem_Realloc(buffer.words, capacity * sizeof(Word))
    if words == NULL:
        raise MemoryError
    if capacity * sizeof(Word) >= 2 << 20:
        ask_for_huge_pages(words, capacity * sizeof(Word))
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


cdef inline object new_row(Index size):
    row = PyTuple_New(size)
    if size:
        PyObject_GC_UnTrack(<PyObject*>row)
    return row


cdef inline void set_item(object row, Index position, object atom) noexcept:
    Py_INCREF(atom)
    PyTuple_SET_ITEM(row, position, atom)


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
