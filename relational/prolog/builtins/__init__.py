"""The predicates that are written in Python. Each module adds its own to the core library."""

from relational.prolog.builtins import (  # noqa: F401
    characters,
    clauses,
    control,
    declarations,
    files,
    formatting,
    inspection,
    loading,
    numbers,
    reading,
    solutions,
    sorting,
    streams,
    structure,
    text,
    variables,
    writing,
)
from relational.prolog.runtime.libraries import core

# These bring in much of the engine, which a small query should not wait for.
core.defer(
    f"{__name__}.coroutining",
    """dif freeze when put_attr put_attrs get_attr get_attrs del_attr del_attrs attvar
    term_attvars $kept $shed $constraints $constrained_since""",
)
core.defer(
    f"{__name__}.tables", "table abolish_all_tables abolish_private_tables abolish_table_subgoals"
)
core.defer("relational.prolog.relations", "$relation")
# These are seldom wanted.
core.defer(f"{__name__}.dates", "date_time_stamp stamp_date_time format_time parse_time")
core.defer(f"{__name__}.patterns", "wildcard_match re_match re_split re_replace")
core.defer(
    f"{__name__}.tries",
    """trie_new is_trie trie_destroy trie_update trie_insert trie_lookup trie_delete trie_gen
    trie_property term_hash variant_sha1 variant_hash md5_hash""",
)
