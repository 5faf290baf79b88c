"""Predicates written in Prolog, and a module for each library that must be asked for."""
