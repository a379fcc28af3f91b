"""Reads a table from a file as people save it, and says how it was read."""

from models.data.reader.options import ColumnOptions, ReadOptions
from models.data.reader.read import read_table
from models.data.reader.reading import ColumnReport, LeftOut, Question, Reading, Suggestion

__all__ = ["ColumnOptions", "ColumnReport", "LeftOut", "Question", "ReadOptions", "Reading", "Suggestion", "read_table"]
