"""A family tree of Greek gods: facts, recursion, tabling and negation."""

from relational import Relation, conde, facts, lall, neq, noto, relation, run, var

parent = Relation("parent")
facts(
    parent,
    ("Cronus", "Zeus"),
    ("Cronus", "Hera"),
    ("Cronus", "Hades"),
    ("Zeus", "Ares"),
    ("Hera", "Ares"),
    ("Zeus", "Athena"),
    ("Ares", "Harmonia"),
)


@relation
def sibling(a, b):
    shared = var()
    return lall(neq(a, b), parent(shared, a), parent(shared, b))


@relation(tabled=True)
def ancestor(older, younger):
    """Left recursive, which only a tabled relation may be. It gives each answer once."""
    middle = var()
    return conde([parent(older, younger)], [ancestor(older, middle), parent(middle, younger)])


@relation
def has_child(god):
    return parent(god, var())


if __name__ == "__main__":
    who = var()
    print("Siblings of Zeus:", *run(0, who, sibling("Zeus", who)))
    print("Ancestors of Harmonia:", *sorted(run(0, who, ancestor(who, "Harmonia"))))
    print("Childless:", *sorted(run(0, who, ancestor("Cronus", who), noto(has_child(who)))))
