"""What symbols mean in one puzzle.

discourse               what a sentence is read against, and the choices made in reading it
quantities, comparisons   which category a comparison speaks of, and its formula
rows                      whether there is a street
"""
