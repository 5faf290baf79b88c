"""Tries, which are maps from terms that backtracking does not undo, and hashes of terms."""

from zlib import crc32

from relational.kernel import Machine, Outcome, cells, deref
from relational.prolog.builtins.inspection import variant_key
from relational.prolog.errors import domain_error, permission_error, type_error
from relational.prolog.runtime import arguments
from relational.prolog.runtime.libraries import attempts, core
from relational.prolog.syntax.writer import Writer
from relational.prolog.terms import parts, struct


class Trie:
    def __init__(self) -> None:
        # A copy of `Key-Value` for each variant of a key.
        self.entries: dict[object, object] = {}

    def __repr__(self) -> str:
        return f"<trie>({id(self):#x})"


def _entries(term: object) -> dict[object, object]:
    if not isinstance(trie := deref(term), Trie):
        raise type_error("trie", trie)
    return trie.entries


core.test("trie_new/1")(lambda machine, out: machine.unify(out, Trie()))
core.test("is_trie/1")(lambda machine, term: isinstance(deref(term), Trie))


@core.test("trie_destroy/1")
def trie_destroy(machine: Machine, trie: object) -> bool:
    _entries(trie).clear()
    return True


@core.test("trie_update/3")
def trie_update(machine: Machine, trie: object, key: object, value: object) -> bool:
    _entries(trie)[variant_key(key)] = machine.copy(struct("-", key, value))
    return True


@core.test("trie_insert/2,3")
def trie_insert(machine: Machine, trie: object, key: object, value: object = "true") -> bool:
    """It fails if the key has that value already."""
    if (entry := _entries(trie).get(variant_key(key))) is None:
        return trie_update(machine, trie, key, value)
    if machine.compare(parts(entry)[1][1], value):
        raise permission_error("modify", "trie_key", key)
    return False


@core.test("trie_lookup/3")
def trie_lookup(machine: Machine, trie: object, key: object, value: object) -> bool:
    entry = _entries(trie).get(variant_key(key))
    return entry is not None and machine.unify(value, machine.copy(parts(entry)[1][1]))


@core.test("trie_delete/3")
def trie_delete(machine: Machine, trie: object, key: object, value: object) -> bool:
    return trie_lookup(machine, trie, key, value) and bool(_entries(trie).pop(variant_key(key)))


@core.builtin("trie_gen/2,3")
def trie_gen(machine: Machine, trie: object, key: object, value: object = None) -> Outcome:
    wanted = struct("-", key, machine.fresh() if value is None else value)
    found = list(_entries(trie).values())
    return attempts(machine, lambda entry: machine.unify(wanted, machine.copy(entry)), found)


@core.test("trie_property/2")
def trie_property(machine: Machine, trie: object, out: object) -> bool:
    if not arguments.is_unbound(out) and parts(out)[0] != "value_count":
        raise domain_error("supported_property", out)
    return machine.unify(out, struct("value_count", len(_entries(trie))))


def _spelling(term: object) -> bytes:
    """The same for terms that differ only in which variables they have."""
    names = {cell: f"_{number}" for number, cell in enumerate(cells(term))}
    writer = Writer(ignore_ops=True, numbervars=False, names=names)
    return writer.text(term).encode(errors="surrogatepass")


@core.test("term_hash/2")
def term_hash(machine: Machine, term: object, out: object) -> bool:
    return bool(cells(term)) or variant_hash(machine, term, out)


@core.test("variant_hash/2")
def variant_hash(machine: Machine, term: object, out: object) -> bool:
    return machine.unify(out, crc32(_spelling(term)) >> 8)


@core.test("variant_sha1/2")
def variant_sha1(machine: Machine, term: object, out: object) -> bool:
    from hashlib import sha1

    return machine.unify(out, sha1(_spelling(term), usedforsecurity=False).hexdigest())


@core.test("md5_hash/3")
def md5_hash(machine: Machine, text: object, out: object, options: object) -> bool:
    from hashlib import md5

    given = arguments.options(options).get("encoding", "utf8")
    is_bytes = arguments.choice(given, "encoding", ("utf8", "octet")) == "octet"
    data = arguments.text(text).encode("latin-1" if is_bytes else "utf-8", "surrogatepass")
    return machine.unify(out, md5(data, usedforsecurity=False).hexdigest())
