"""Everything that an expression can call. Importing a module declares its entries."""

from runtime.language.filters import dates, encodings, lists, maps, numbers, patterns, predicates, text
from runtime.language.filters.registry import FILTERS, FUNCTIONS, TESTS

FAMILIES = (text, numbers, lists, maps, encodings, patterns, dates, predicates)

__all__ = ["FAMILIES", "FILTERS", "FUNCTIONS", "TESTS"]
