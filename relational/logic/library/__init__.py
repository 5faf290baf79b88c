"""The goals that a user starts from, beyond `eq` and the connectives.

constraints   disequality, types and domains
conditions    `implieso`, and what else can be counted as 1 or 0
lists         relations on lists; `shortcuts` has the quick ways with those that are known
streets       relations on a row of houses
"""
