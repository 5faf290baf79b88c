"""What symbols mean in one puzzle.

discourse               what a sentence is read against, and the choices made in reading it
coverage, identity        the words that the symbols leave out, and what they may do
quantities, comparisons   which category a comparison speaks of, and its formula
rows                      whether there is a street
"""
