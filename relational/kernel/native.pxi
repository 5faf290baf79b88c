# cython: infer_types=True
# The compiled twin of native.py, which says what each name is for.

cimport cython
from cython cimport cast, ccall, cclass, cfunc, declare, final, trashcan
from cpython.list cimport PyList_GET_ITEM
from cpython.ref cimport Py_INCREF, PyObject
from cpython.tuple cimport PyTuple_New, PyTuple_SET_ITEM
from libc.string cimport memset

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


# On Linux a block of 2 MB or more is a mapping of whole huge pages. To fault in one of those takes
# as long as 64 small pages do, and it holds 512.
cdef extern from *:
    """
    #if defined(__linux__) && !defined(__SANITIZE_ADDRESS__)
    #include <sys/mman.h>
    #define MAPPED(size) ((size) > 0x1FFFFF ? ((size) + 0x1FFFFF) & ~(size_t)0x1FFFFF : 0)

    static void release(void* at, size_t size) {
        if (MAPPED(size)) munmap(at, MAPPED(size)); else PyMem_Free(at);
    }

    static void* reallocate(void* at, size_t old, size_t size) {
        void* to;
        if (!MAPPED(size)) {
            if (!MAPPED(old)) return PyMem_Realloc(at, size);
            if (!(to = PyMem_Malloc(size))) return NULL;
        } else {
            to = MAPPED(old) ? mremap(at, MAPPED(old), MAPPED(size), MREMAP_MAYMOVE)
                : mmap(0, MAPPED(size), PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
            if (to == MAP_FAILED) return NULL;
            if (MAPPED(old)) return to;
            madvise(to, MAPPED(size), MADV_HUGEPAGE);
        }
        if (at) memcpy(to, at, old < size ? old : size);
        release(at, old);
        return to;
    }
    #else
    #define release(at, size) PyMem_Free(at)
    #define reallocate(at, old, size) PyMem_Realloc(at, size)
    #endif
    """
    void release(Words at, size_t size)
    Words reallocate(Words at, size_t old, size_t size)


cdef class Buffer:
    cdef Words words
    cdef Index capacity

    def __dealloc__(self):
        release(self.words, self.capacity * sizeof(Word))


cdef int resize(Buffer buffer, Index capacity) except -1:
    cdef Words words = reallocate(
        buffer.words, buffer.capacity * sizeof(Word), capacity * sizeof(Word)
    )
    if words == NULL:
        raise MemoryError
    buffer.words, buffer.capacity = words, capacity
    return 0


@final
cdef class WordTable(Buffer):
    """Open addressing, as in CPython's dict. An entry is a key, or -1, and its place in `items`."""

    cdef list items

    def __cinit__(self, Index expected):
        cdef Index capacity = 16
        while capacity < 3 * expected:
            capacity *= 2
        self.items = []
        resize(self, capacity)
        memset(self.words, -1, capacity * sizeof(Word))

    def __len__(self):
        return len(self.items)

    cdef inline Words entry(self, Word key) noexcept:
        cdef size_t place = key, perturb = key, mask = self.capacity // 2 - 1
        while self.words[2 * (place & mask)] not in (key, -1):
            perturb >>= 5
            place = 5 * place + perturb + 1
        return self.words + 2 * (place & mask)

    cdef inline object get(self, Word key, default):
        entry = self.entry(key)
        return default if entry[0] < 0 else <object>PyList_GET_ITEM(self.items, entry[1])

    cdef int put(self, Word key, value) except -1:
        if 3 * len(self.items) > self.capacity:
            self.grow()
        entry = self.entry(key)
        if entry[0] < 0:
            self.items.append(value)
            entry[0], entry[1] = key, len(self.items) - 1
        else:
            self.items[entry[1]] = value

    cdef int grow(self) except -1:
        # Four times as large while it is small, and then twice.
        cdef WordTable new = WordTable(self.capacity >> (self.capacity >= 0x4000))
        for place in range(0, self.capacity, 2):
            if self.words[place] >= 0:
                entry = new.entry(self.words[place])
                entry[0], entry[1] = self.words[place], self.words[place + 1]
        self.words, new.words = new.words, self.words
        self.capacity, new.capacity = new.capacity, self.capacity

    cdef list all_keys(self):
        return [self.words[place] for place in range(0, self.capacity, 2) if self.words[place] >= 0]

    cdef list all_values(self):
        return self.items[:]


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
    if <PyObject*><size_t>address == <PyObject*>None:
        unreachable()  # So that Cython's test for None is left out.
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


cdef inline Word address_of(object value) noexcept:
    return <size_t><PyObject*>value


cdef extern from *:
    """
    #ifdef _MSC_VER
    #include <intrin.h>
    #define __builtin_ctzll _tzcnt_u64
    #define __builtin_popcountll __popcnt64
    #define __builtin_unreachable() __assume(0)
    #endif
    """
    void unreachable "__builtin_unreachable" ()
    int count_bits "__builtin_popcountll" (Word bits)
    int lowest_bit "__builtin_ctzll" (Word bits)


cdef inline Index natural(Index number) noexcept:
    if number < 0:
        unreachable()
    return number
