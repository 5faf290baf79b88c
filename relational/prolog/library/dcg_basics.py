"""`library(dcg/basics)`. Its names are common ones, so it must be asked for."""

from relational.prolog.runtime.libraries import Library

library = Library("dcg_basics.pl")
