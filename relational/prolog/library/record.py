"""`library(record)`. It has an operator, so it must be asked for."""

from relational.prolog.runtime.libraries import Library

library = Library("record.pl", operators="1150 fx record")
