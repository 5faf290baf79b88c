"""Between terms and Python's values, where there is nothing for a front end to decide."""

from typing import Any

from relational.kernel.atoms import NIL, NIL_WORD, is_name, is_nil
from relational.kernel.heap import (
    Heap,
    allocate,
    follow,
    forget_visits,
    new_variable,
    object_of,
    part,
    pop,
    push,
    put_atom,
    put_object,
    set_mark,
    size_of,
    spend,
)
from relational.kernel.native import (
    Constant,
    Flag,
    Index,
    Word,
    address_of,
    ccall,
    cfunc,
    new_row,
    primitive,
    set_item,
)
from relational.kernel.terms import (
    Cell,
    Compound,
    CyclicTermError,
    count_pairs,
    get,
    handle_of,
    make_list,
    put,
    source_of,
)
from relational.kernel.words import (
    ARGUMENTS,
    FIXED,
    GLOBAL,
    GROUND,
    INT,
    OBJECT,
    PAIR,
    REF,
    SOURCED,
    is_compound,
    is_pointer,
    payload,
    tag,
    tagged,
)

# The kinds of value that `write` deals with by itself. Any other kind is the writer's own.
VARIABLE_KIND: Constant = 0
TUPLE_KIND: Constant = 1
# A list up to this long is read again wherever it occurs, which is as quick as looking it up.
_SHORT: Constant = 32
_FEW: Constant = 8


@ccall
def write(values: Any, writer: Any, kinds: Any) -> list[Any]:
    """Python's values as terms. `kinds` has the kind of each class.

    Integers and strings stay as they are, and a tuple is a list. For the rest, the writer has
    `atom(value)`, which is None for a compound, `parts(value)` and `compound(value, terms)`.
    Its `converted` has compound values and their terms by `id`, so that sharing is kept.

    A variable's cell is that of its `token` in the writer's `cells`, or else `new_cell(variable)`.
    The terms are detached, unless the writer has a `heap`. Lists are then made on that, and a new
    cell is a global one, which is entered in the writer's `variables`.
    """
    heap: Heap | None = writer.heap
    cells: dict[Any, Any] = writer.cells
    variables: dict[Any, Any] = writer.variables
    converted: dict[Any, Any] = writer.converted
    # The compound values that are open, each with its other parts and its terms so far.
    stack: list[Any] = []
    terms: list[Any] = []
    whole: Any = None
    last: Any = tuple
    kind: Index = TUPLE_KIND
    parts = iter(values)
    while True:
        for value in parts:
            if type(value) is str or type(value) is int:
                terms.append(value)
                continue
            if type(value) is not last:
                last = type(value)
                kind = TUPLE_KIND if last is tuple else kinds[last]
            if kind == VARIABLE_KIND:
                token = value.token
                term = cells.get(token)
                if term is None and heap is not None:
                    term = cells[token] = handle_of(heap, new_variable(heap) | GLOBAL)
                    variables[term] = value
                elif term is None:
                    term = cells[token] = writer.new_cell(value)
            elif kind == TUPLE_KIND and _is_flat(value):
                # Within a list on the heap, it is left for that to write, and needs no handle.
                is_left: Flag = heap is not None and type(whole) is tuple and type(value) is tuple
                term = value if is_left else _list_of(heap, list(value), value)
            elif kind == TUPLE_KIND or (term := writer.atom(value)) is None:
                if (known := converted.get(address_of(value))) is None:
                    if kind != TUPLE_KIND:  # A cycle has some other link too.
                        converted[address_of(value)] = value, None
                    stack.append((whole, parts, terms))
                    whole, terms = value, []
                    parts = iter(value if kind == TUPLE_KIND else writer.parts(value))
                    break
                if (term := known[1]) is None:
                    raise CyclicTermError("a term cannot hold itself")
            terms.append(term)
        else:
            if not stack:
                return terms
            if type(whole) is tuple or kinds[type(whole)] == TUPLE_KIND:
                term = _list_of(heap, terms, _source_for(whole, terms, writer))
            else:
                term = writer.compound(whole, terms)
            converted[address_of(whole)] = whole, term
            whole, parts, terms = stack.pop()
            terms.append(term)


@cfunc
def _is_flat(value: Any) -> Flag:
    """True of a few integers and strings. It is quicker to write them again than to share them."""
    if len(value) > _FEW:
        return False
    for item in value:  # noqa: SIM110
        if type(item) is not str and type(item) is not int:
            return False
    return True


@cfunc
def _list_of(heap: Heap | None, items: list[Any], source: Any) -> Any:
    if heap is None or not items:
        return make_list(items, NIL, source)
    return handle_of(heap, _put_list(heap, items, source))


@cfunc
def _put_list(heap: Heap, items: list[Any], source: Any) -> Word:
    word, bits = NIL_WORD, GROUND | FIXED | PAIR
    for position in range(len(items) - 1, -1, -1):
        item = items[position]
        if type(item) is str or type(item) is int:
            head = put_atom(heap, item)
        else:
            head = _put_list(heap, list(item), item) if type(item) is tuple else put(heap, item)
        if is_pointer(head) and not head & FIXED:
            bits = PAIR
        has_source: Flag = position == 0 and source is not None
        address = allocate(heap, 2 + has_source)
        heap.words[address], heap.words[address + 1] = head, word
        word = tagged(address, bits)
        if has_source:
            heap.words[address + 2] = put_object(heap, source)
            word |= SOURCED
    return word


@cfunc
def _source_for(value: Any, terms: list[Any], writer: Any) -> Any:
    """A tuple itself if it would be read back the same, and else its class unless that is plain."""
    for term in terms:
        if type(term) is str or type(term) is int or type(term) is tuple or term is NIL:
            continue
        if isinstance(term, Compound):
            is_constant: Flag = isinstance(term.source, tuple)
        else:
            is_constant = type(term) is not Cell and writer.is_constant(term)
        if not is_constant:
            return None if type(value) is tuple else type(value)
    return value


@cfunc
def read(heap: Heap, term: Word, reader: Any, if_ground: Flag) -> Any:
    """A term as a Python value: see `Store.read`. With `if_ground`, a variable gives the reader."""
    word = follow(heap, term)
    if tag(word) == PAIR and (flat := _flat_list(heap, word, heap.top)) is not None:
        return flat
    stack, base = heap.stack, heap.stack.height
    forget_visits(heap)
    # The values of the parts so far. Each open compound has three words on the stack: itself, how
    # many values there were before it, and the rest of it: a list's tail, or the next offset.
    values: list[Any] = []
    # The compounds that have been met twice, by address. One that is open has no value yet.
    repeated: dict[Any, Any] = {}
    while True:
        if _is_itself(heap, word):
            values.append(get(heap, word))
        elif if_ground and tag(word) == REF:
            stack.height = base
            return reader
        elif not is_compound(word):
            values.append(() if word == NIL_WORD else reader.atomic(get(heap, word)))
        elif isinstance(source := source_of(heap, word), tuple):
            values.append(source)
        elif (flat := _flat_list(heap, word, _SHORT)) is not None:
            values.append(flat)
        elif repeated and payload(word) in repeated:
            if repeated[payload(word)] is repeated:
                raise CyclicTermError("a term that holds itself has no value in Python")
            values.append(repeated[payload(word)])
        else:
            if set_mark(heap, payload(word)):
                push(heap.visited, word)
            else:
                repeated[payload(word)] = repeated
            count_pairs(heap, word)
            push(stack, word)
            push(stack, len(values))
            push(stack, word if tag(word) == PAIR else ARGUMENTS)
        while stack.height > base and not (word := _next_part(heap)):
            pop(stack)
            first, whole = pop(stack), pop(stack)
            value = _assembled(heap, whole, values[first:], reader)
            del values[first:]
            values.append(value)
            if repeated and payload(whole) in repeated:
                repeated[payload(whole)] = value
        if stack.height == base:
            forget_visits(heap)
            return values[0]
        spend(heap, 1)


@primitive
def _is_itself(heap: Heap, word: Word) -> Flag:
    if tag(word) == OBJECT:
        return type(atom := object_of(heap, word)) is bool or type(atom) is float
    return tag(word) == INT or is_name(word)


@cfunc
def _flat_list(heap: Heap, word: Word, most: Index) -> Any:
    """The value of a list of up to so many numbers and strings, as most answers are, or None."""
    if word & SOURCED:
        return None
    stack, base = heap.stack, heap.stack.height
    while tag(word) == PAIR and stack.height - base < most:
        if not _is_itself(heap, item := follow(heap, heap.words[payload(word)])):
            break
        push(stack, item)
        word = follow(heap, heap.words[payload(word) + 1])
    length, stack.height = stack.height - base, base
    if not is_nil(word):
        return None
    items = new_row(length)
    for position in range(length):
        item = stack.words[base + position]
        set_item(items, position, payload(item) if tag(item) == INT else object_of(heap, item))
    return tuple(items) if word == NIL_WORD else list(items)


@cfunc
def _next_part(heap: Heap) -> Word:
    """The next part of the compound that `read` has open, or 0. A list's last part is its end."""
    words, top = heap.stack.words, heap.stack.height
    whole, rest = words[top - 3], words[top - 1]
    if tag(whole) == PAIR:
        is_item: Flag = tag(rest) == PAIR
        words[top - 1] = part(heap, rest, 1) if is_item else 0
        return part(heap, rest, 0) if is_item else rest
    words[top - 1] = rest + 1
    return part(heap, whole, rest) if rest < size_of(heap, whole) else 0


@cfunc
def _assembled(heap: Heap, whole: Word, parts: list[Any], reader: Any) -> Any:
    if tag(whole) != PAIR:
        return reader.structure(get(heap, whole), parts)
    end = parts.pop()
    if type(end) is tuple and not whole & SOURCED:
        return tuple(parts)
    return reader.sequence(parts, end, source_of(heap, whole))
