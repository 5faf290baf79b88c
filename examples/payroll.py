"""Joins, recursion and totals over the rows of a table. It needs `pip install pandas`."""

import pandas

from relational import Relation, aggregateo, conde, lall, num, relation, run, var, vars

staff = pandas.DataFrame(
    {
        "name": ["Ada", "Ben", "Cleo", "Dev", "Emil", "Fay"],
        "boss": [None, "Ada", "Ben", "Ben", "Fay", "Ada"],
        "pay": [120, 80, 85, 70, 65, 60],
    }
)
employee = Relation.of(staff, "employee")


@relation
def earns_more_than_boss(name):
    boss, pay, theirs = vars(3)
    return lall(employee(name, boss, pay), employee(boss, pay=theirs), num(pay) > theirs)


@relation
def paid_under(boss, pay):
    """True for the pay of each person who answers to the boss, at any remove."""
    deputy = var()
    return conde([employee(boss=boss, pay=pay)], [employee(deputy, boss), paid_under(deputy, pay)])


if __name__ == "__main__":
    name, pay, people, cost = vars(4)
    print("Paid more than their boss:", *run(0, name, earns_more_than_boss(name)))
    teams = run(
        0,
        (name, people, cost),
        employee(name),
        aggregateo(len, pay, paid_under(name, pay), people),
        aggregateo(sum, pay, paid_under(name, pay), cost),
        num(people) > 0,
    )
    print(pandas.DataFrame(teams, columns=["boss", "people", "cost"]))
