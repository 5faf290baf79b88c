"""Terms as Python has them, and their way to and from the kernel.

variables   kanren's variables: making them cheaply, and telling which are new
records     named tuples whose fields may be left out
values      the kinds of value, and how each is taken apart
data        NumPy's and data frames' values, and missing ones
iterators   what an iterator gave, for when it is met again
numbers     exact numbers
border      Python's values to the kernel's terms, and back
walks       what is asked of a value outside a search: its variables, a copy, a key
"""
