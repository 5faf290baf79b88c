"""`library(dcg/high_order)`. Its names are common ones, so it must be asked for."""

from relational.prolog.runtime.libraries import Library

library = Library("dcg_high_order.pl")
