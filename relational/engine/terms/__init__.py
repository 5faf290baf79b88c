"""Terms as Python has them, and their way to and from the kernel.

variables   kanren's variables: making them cheaply, and telling which are new
records     named tuples whose fields may be left out
values      the kinds of value, and how each is taken apart
numbers     exact numbers
border      Python's values to the kernel's terms, and back
walks       what is asked of a value outside a search: its variables, a copy, a key
"""
