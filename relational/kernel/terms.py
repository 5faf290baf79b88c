"""Terms as Python code sees them: a `Cell`, a `Pair`, a `Struct`, or any other object as an atom.

Those that the machine hands out are handles, which read their parts from its heap, dereferenced.
Those that Python code makes are *detached*. They belong to no query, and are copied to a heap when
it needs them. Both kinds are used in the same way, and may be mixed.
"""

from itertools import count
from typing import Any, final

from relational.kernel.atoms import NIL
from relational.kernel.heap import (
    Handle,
    Heap,
    allocate,
    attach,
    follow,
    new_variable,
    object_of,
    part,
    pop,
    push,
    put_atom,
    put_object,
    size_of,
)
from relational.kernel.native import (
    Constant,
    Flag,
    Index,
    Word,
    ccall,
    cclass,
    cfunc,
    inline,
    primitive,
    references,
    trashcan,
)
from relational.kernel.words import (
    ARGUMENTS,
    FIXED,
    GROUND,
    INT,
    NAME,
    PAIR,
    RECORD,
    REF,
    SOURCED,
    STRUCT,
    UNBOUND,
    is_compound,
    payload,
    tag,
    tagged,
)

# Parts are counted only up to here, since a term that shares them may have 2 ** 100.
_MANY_PARTS: Constant = 0x4000_0000

_DETACHED_CELLS = count(1)


class CyclicTermError(ValueError):
    """A term holds itself. Only unifying without the occurs check makes one."""


@final
@cclass
class Cell(Handle):
    """A variable. A detached one moves to the first heap that needs it."""

    def __init__(self) -> None:
        self.heap, self.word = None, 0  # type: ignore[assignment]

    def __repr__(self) -> str:
        if self.heap is not None:
            return f"_{payload(self.word)}"
        self.word = self.word or tagged(next(_DETACHED_CELLS), REF)
        return f"_G{payload(self.word)}"

    def __reduce__(self) -> Any:
        value = deref(self)
        return (Cell, ()) if value is self else (deref, (value,))


@trashcan(True)
@cclass
class Compound(Handle):
    """`source` is kept for whoever made the term, and goes with its copies.

    The `word` of a detached one says if it is FIXED, and then how many parts it has in all.
    """

    _source: Any

    @property
    def source(self) -> Any:
        if self.heap is None:
            return self._source
        return source_of(self.heap, self.word)

    @source.setter
    def source(self, source: object) -> None:
        if self.heap is not None:
            raise AttributeError("a term on a heap keeps the source that it has")
        self._source = source


@final
@trashcan(True)
@cclass
class Pair(Compound):
    _head: Any
    _tail: Any

    def __init__(self, head: object, tail: object, source: object = None) -> None:
        _fill_pair(self, head, tail)
        self._source = source

    @property
    def head(self) -> Any:
        return self._head if self.heap is None else _get_part(self, 0)

    @property
    def tail(self) -> Any:
        return self._tail if self.heap is None else _get_part(self, 1)

    def __reduce__(self) -> Any:
        return make_list, spine(self)


@final
@trashcan(True)
@cclass
class Struct(Compound):
    _name: Any
    _args: list[Any]

    def __init__(self, name: object, args: list[Any], source: object = None) -> None:
        self.heap = None  # type: ignore[assignment]
        self._name, self._args, self._source = name, args, source
        word = tagged(1, FIXED)
        for arg in args:
            word = _with_part(word, arg)
        self.word = word

    @property
    def name(self) -> Any:
        return self._name if self.heap is None else _get_part(self, NAME)

    @property
    def arity(self) -> int:
        return len(self._args) if self.heap is None else size_of(self.heap, self.word) - ARGUMENTS

    @property
    def args(self) -> list[Any]:
        """They are not to be changed. Reading them takes time for each, unlike `arg`."""
        return parts_of(self)

    def arg(self, position: Index) -> Any:
        if not 0 <= position < self.arity:
            raise IndexError(position)
        return self._args[position] if self.heap is None else _get_part(self, ARGUMENTS + position)

    def __reduce__(self) -> Any:
        return Struct, (self.name, self.args, self.source)


@final
@cclass
class Choice(Handle):
    """A branch that is still to run. As a term, it is the barrier that a cut goes back to."""


@inline
def _with_part(word: Word, term: Any) -> Word:
    """The word of a detached compound, once it has this part too."""
    if not word or not isinstance(term, Handle):
        return word
    handle: Handle = term
    if handle.heap is not None or not handle.word & FIXED:
        return 0
    return tagged(min(payload(word) + payload(handle.word), _MANY_PARTS), FIXED)


@cfunc
def _fill_pair(pair: Pair, head: Any, tail: Any) -> Pair:
    pair.heap = None  # type: ignore[assignment]
    pair._head, pair._tail, pair._source = head, tail, None
    pair.word = _with_part(_with_part(tagged(1, FIXED), head), tail)
    return pair


@cfunc
def _get_part(term: Compound, offset: Index) -> Any:
    word = part(term.heap, term.word, offset)
    return get(term.heap, word | (term.word & FIXED) if is_compound(word) else word)


@cfunc
def parts_of(term: Compound) -> list[Any]:
    if term.heap is not None:
        first: Index = ARGUMENTS if tag(term.word) == STRUCT else 0
        return [_get_part(term, offset) for offset in range(first, size_of(term.heap, term.word))]
    if type(term) is Pair:
        pair: Pair = term
        return [pair._head, pair._tail]
    struct: Struct = term
    return struct._args


@cfunc
def source_of(heap: Heap, compound: Word) -> Any:
    if not compound & SOURCED:
        return None
    return object_of(heap, heap.words[payload(compound) + size_of(heap, compound)])


@primitive
def fixed_size(term: Compound) -> Index:
    """How many compounds a detached term is made of, or 0 if it has a variable or a handle."""
    return payload(term.word) if term.heap is None else 0


@ccall
def deref(term: Any) -> Any:
    """The term, or if it is a bound cell, its value."""
    if type(term) is Cell:
        cell: Cell = term
        if cell.heap is not None and tag(cell.heap.words[payload(cell.word)]) != UNBOUND:
            return get(cell.heap, cell.word)
    return term


def is_fixed(term: Any) -> bool:
    """True if the term is known to be the same in every state: it holds no cell, bound or not."""
    if not isinstance(term, Compound):
        return type(term) is not Cell
    compound: Compound = term
    # In Prolog, `setarg` may change any term on the heap.
    return bool(compound.word & FIXED) and (compound.heap is None or not compound.heap.iso)


@ccall
def make_list(items: Any, end: Any = NIL, source: object = None) -> Any:
    pair: Pair = None  # type: ignore[assignment]
    for item in reversed(items):
        end = pair = _fill_pair(Pair.__new__(Pair), item, end)
    if pair is not None:
        pair._source = source
    return end


def spine(term: Any) -> tuple[list[Any], Any]:
    """The items of a list, as far as they are known, and what it ends with."""
    items: list[Any] = []
    term = deref(term)
    while type(term) is Pair:
        pair: Pair = term
        if pair.heap is not None:
            word = pair.word
            for _ in range(count_pairs(pair.heap, word)):
                items.append(get(pair.heap, part(pair.heap, word, 0)))
                word = part(pair.heap, word, 1)
            return items, get(pair.heap, word)
        items.append(deref(pair._head))
        term = deref(pair._tail)
    return items, term


def end_of(term: Any) -> Any:
    """What a list ends with, as `spine` gives it."""
    term = deref(term)
    while type(term) is Pair:
        pair: Pair = term
        if pair.heap is not None:
            count = count_pairs(pair.heap, pair.word)
            return get(pair.heap, skip_pairs(pair.heap, pair.word, count))
        term = deref(pair._tail)
    return term


@primitive
def skip_pairs(heap: Heap, word: Word, count: Index) -> Word:
    for _ in range(count):
        word = part(heap, word, 1)
    return word


@cfunc
def count_pairs(heap: Heap, word: Word) -> Index:
    """The length of a list, as far as it is known."""
    length = list_length(heap, word)
    if length < 0:
        raise CyclicTermError
    return length


@primitive
def list_length(heap: Heap, word: Word) -> Index:
    """As `count_pairs`, or -1 for a cycle."""
    length: Index = 0
    # Brent's cycle detection: compare with the pair that was met at the last power of two.
    earlier: Word = 0
    while tag(word) == PAIR:
        if payload(word) == earlier:
            return -1
        length += 1
        if not length & (length - 1):
            earlier = payload(word)
        word = follow(heap, heap.words[payload(word) + 1])
    return length


@cfunc
def get(heap: Heap, word: Word) -> Any:
    """A word as a term."""
    word = follow(heap, word)
    if tag(word) == INT:
        return payload(word)
    if tag(word) > INT:
        return object_of(heap, word)
    if is_compound(word):
        # A handle may be used in another state, where only what is fixed is sure to be ground.
        word = word | GROUND if word & FIXED else word & ~GROUND
    return handle_of(heap, word)


@cfunc
def handle_of(heap: Heap, word: Word) -> Any:
    found = heap.handles.get(payload(word), None)
    if found is not None:
        return found
    if tag(word) == REF:
        return attach(heap, Cell.__new__(Cell), word)
    if tag(word) == RECORD:
        return attach(heap, Choice.__new__(Choice), word)
    return attach(heap, Pair.__new__(Pair) if tag(word) == PAIR else Struct.__new__(Struct), word)


@cfunc
def put(heap: Heap, term: Any) -> Word:
    """A term as a word. One from outside this heap is copied, the first time that it comes."""
    if type(term) is str or (type(term) is not Cell and not isinstance(term, Handle)):
        return put_atom(heap, term)
    handle: Handle = term
    if handle.heap is heap:
        return handle.word
    known: Handle | None = heap.imported.get(term)
    if known is not None:
        return known.word
    copies: dict[Any, Any] = {}
    word = copy_in(heap, term, copies, False)
    for original, copy in copies.items():
        heap.imported[original] = get(heap, copy)
    return word


@cfunc
def copy_in(heap: Heap, term: Any, copies: dict[Any, Any], renames: Flag) -> Word:
    """Copy the parts of a term that are not on this heap. If it `renames`, it takes no cell over.

    `copies` gets the word of the term, and of each part that something else holds too.
    """
    whole = allocate(heap, 1)
    # The terms that are still to copy. The addresses for their words are on the heap's stack.
    waiting = [term]
    push(heap.stack, whole)
    while waiting:
        # The list has one reference to it, and the term that it is a part of has another.
        is_shared: Flag = references(waiting, len(waiting) - 1) > 2
        term, place = waiting.pop(), pop(heap.stack)
        word = _known_word(heap, term, copies, renames)
        if not word:
            compound: Compound = deref(term)
            word = _copy_top(heap, compound, waiting)
            if is_shared or place == whole or compound.heap is not None:
                copies[compound] = word
        heap.words[place] = word
    return heap.words[whole]


@cfunc
def _known_word(heap: Heap, term: Any, copies: dict[Any, Any], renames: Flag) -> Word:
    """The word of a term, or 0 if it is a compound that must be copied."""
    if not isinstance(term, Handle):
        return put_atom(heap, term)
    handle: Handle = term
    if handle.heap is heap:
        return handle.word
    if (value := deref(term)) is not term:
        return _known_word(heap, value, copies, renames)
    if term in copies:
        return copies[term]  # type: ignore[no-any-return]
    if term in heap.imported and not (renames and isinstance(term, Compound)):
        return put(heap, term)
    if isinstance(term, Compound):
        return 0
    if type(term) is not Cell:
        raise ValueError("a choice belongs to the query that made it")
    word = new_variable(heap)
    if renames or (handle.heap is not None and not handle.heap.is_closed):
        copies[term] = word
        return word
    attach(heap, handle, word)
    return word


@cfunc
def _copy_top(heap: Heap, term: Compound, waiting: list[Any]) -> Word:
    """Make room for a compound, and have its parts wait to be copied into it."""
    source = term._source if term.heap is None else term.source
    bits: Word = (GROUND | FIXED if fixed_size(term) else 0) | (0 if source is None else SOURCED)
    if type(term) is Pair and term.heap is None:
        pair: Pair = term
        size: Index = 2
        address = allocate(heap, size + (source is not None))
        _copy_part(heap, pair._tail, address + 1, waiting)
        _copy_part(heap, pair._head, address, waiting)
    else:
        parts = parts_of(term)
        if type(term) is Struct:
            parts = [ARGUMENTS + len(parts), term.name, *parts]
        size = len(parts)
        address = allocate(heap, size + (source is not None))
        for offset in range(size - 1, -1, -1):
            _copy_part(heap, parts[offset], address + offset, waiting)
    if source is not None:
        heap.words[address + size] = put_object(heap, source)
    return tagged(address, bits | (PAIR if type(term) is Pair else STRUCT))


@cfunc
def _copy_part(heap: Heap, term: Any, place: Index, waiting: list[Any]) -> Flag:
    if isinstance(term, Handle):
        waiting.append(term)
        return push(heap.stack, place)
    heap.words[place] = put_atom(heap, term)
    return True
