"""The intrinsics that turn a text into a list of its characters or codes, and back."""

from sys import maxunicode
from typing import Any

from relational.kernel.arithmetic import UNDECIDED
from relational.kernel.atoms import NIL_WORD, is_name
from relational.kernel.heap import Heap, object_of, part, put_atom
from relational.kernel.lists import cons, proper_length, unifies
from relational.kernel.native import Constant, Flag, Index, Word, cfunc
from relational.kernel.store import Store
from relational.kernel.words import INT, OBJECT, REF, payload, small, tag

# What a text is held as.
AS_ATOM: Constant = 0
AS_STRING: Constant = 1
AS_NUMBER: Constant = 2
# An integer with no more digits than these is a word.
_DIGITS: Constant = 17


@cfunc
def text_in(store: Store, word: Word) -> Any:
    """The text of an atom, a string or a small integer, or None for any other term."""
    if tag(word) == INT:
        return str(payload(word))
    if is_name(word):
        return object_of(store, word)
    if tag(word) == OBJECT and type(object_of(store, word)) is store.string:
        return object_of(store, word).text
    return None


@cfunc
def give_text(store: Store, out: Word, text: str | None, form: Index) -> Index:
    """Unify a term with a text in some form. The only numbers that it reads are plain integers."""
    if text is None:
        return UNDECIDED
    if form != AS_NUMBER:
        return unifies(store, out, put_atom(store, store.string(text) if form else text))
    digits = text[1:] if text.startswith("-") else text
    if len(digits) <= _DIGITS and digits.isascii() and digits.isdigit():
        return unifies(store, out, small(int(text)))
    return UNDECIDED


@cfunc
def spell(store: Store, whole: Word, letters: Word, form: Index, as_codes: Flag) -> Index:
    """`atom_codes/2` and its kin, when just one side is unbound."""
    if tag(whole) == REF:
        return give_text(store, whole, _joined(store, letters), form)
    text: str | None = text_in(store, whole)
    if text is None or tag(letters) != REF or (form == AS_NUMBER and tag(whole) != INT):
        return UNDECIDED
    made: Word = NIL_WORD
    for place in range(len(text) - 1, -1, -1):
        letter = small(ord(text[place])) if as_codes else put_atom(store, text[place])
        made = cons(store, letter, made)
    return unifies(store, letters, made)


@cfunc
def letter_in(heap: Heap, word: Word) -> Any:
    """The character that a code or a one-letter atom stands for, or None."""
    if tag(word) == INT:
        return chr(payload(word)) if 0 <= payload(word) <= maxunicode else None
    is_letter: Flag = is_name(word) and len(object_of(heap, word)) == 1
    return object_of(heap, word) if is_letter else None


@cfunc
def _joined(heap: Heap, letters: Word) -> Any:
    """The text of a list that is all codes or all characters, or None."""
    count = proper_length(heap, letters)
    if count <= 0:
        return None
    kind, found = tag(part(heap, letters, 0)), []
    for _ in range(count):
        word, letters = part(heap, letters, 0), part(heap, letters, 1)
        letter = letter_in(heap, word)
        if letter is None or tag(word) != kind:
            return None
        found.append(letter)
    return "".join(found)
