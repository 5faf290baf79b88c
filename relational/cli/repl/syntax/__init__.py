"""What was typed.

entries       where an entry ends
invocations   whether it is a command
language      whether it is Prolog or Python
variables     which names in Python are logic variables, and which values are goals
"""
