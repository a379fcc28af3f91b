"""How large a file may be."""

from models.errors import Refusal

MEGABYTE = 1_000_000
MAX_BYTES = 200 * MEGABYTE
MAX_ROWS = 1_000_000
MAX_COLUMNS = 1_000
MAX_CELLS = 25_000_000
LINES_AROUND_TABLE = 2_000  # titles, comments and notes
MAX_LINES = 2 * MAX_ROWS + LINES_AROUND_TABLE  # room for a blank line after every row
MAX_ROW_CHARACTERS = 1_000_000
MAX_LEVELS = 1_000

MAX_UNPACKED_BYTES = 300 * MEGABYTE
MAX_SHEET_CELLS = 5_000_000
WORKBOOK_MEMORY_BYTES = 1_000 * MEGABYTE
WORKBOOK_SECONDS = 120


def check_size(rows: int, columns: int) -> None:
    if columns > MAX_COLUMNS:
        raise Refusal(f"The table has {columns:,} columns, and the limit is {MAX_COLUMNS:,}. Remove some columns.")
    if rows > MAX_ROWS:
        raise Refusal(f"The table has more than {MAX_ROWS:,} rows, which is the limit. Load a sample of it.")
    if rows * columns > MAX_CELLS:
        raise Refusal(f"The table has more than {MAX_CELLS:,} cells, which is the limit. Remove some rows or columns.")


def check_sheet(name: str, height: int, width: int) -> None:
    if height * width > MAX_SHEET_CELLS:
        raise Refusal(
            f"Sheet '{name}' spans more than {MAX_SHEET_CELLS:,} cells, which is the limit. Save the table as CSV."
        )
    check_size(height - LINES_AROUND_TABLE, width)
