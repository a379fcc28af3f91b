"""Sets a row of bracketed matrices in a box, leaving out the middle rows and columns that find no room."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from components.views.lettering import LETTER, Lettering
from components.views.look import figure_text
from models.arrays import Floats

LINE, ROW, LEAST_ROW = 18, 21, 15.5
BRACKETS, SIGN, GAP = 16, 20, 10
MOST_COLUMNS, MOST_ROWS = 12, 30
PROSE_LETTER = 6.2


@dataclass(frozen=True)
class Matrix:
    name: str
    values: Floats  # a vector stands as a column
    sign: str = ""  # what comes before it
    colour: Callable[[int, int], str] | None = None  # of the cell in this row and column


@dataclass(frozen=True)
class Page:
    """Lines of text, then a row of matrices, then lines of comment."""

    above: Sequence[str]
    matrices: Sequence[Matrix] = ()
    below: Sequence[str] = ()

    @property
    def width(self) -> float:
        """With no column left out that need not be."""
        text = PROSE_LETTER * max(map(len, (*self.above, *self.below)))
        return 16 + max(text, sum(_Grid(each, MOST_ROWS, MOST_COLUMNS).width for each in self.matrices))

    def height(self, rows: int = MOST_ROWS, row: float = ROW) -> float:
        tallest = max((min(len(each.values), rows) for each in self.matrices), default=0)
        return LINE * (len(self.above) + len(self.below)) + (LINE + 10 + row * tallest if tallest else 0)


def typeset(sheet: Lettering, page: Page, left: float, top: float, width: float, height: float) -> None:
    spare = height - page.height(0) - LINE - 10
    rows = int(np.clip(spare // LEAST_ROW, 3, MOST_ROWS))
    tallest = max((min(len(each.values), rows) for each in page.matrices), default=1)
    row = float(np.clip(spare / tallest, LEAST_ROW - 2, ROW))
    y = top + max(0, height - page.height(rows, row)) / 2 + LINE / 2
    for index, line in enumerate(page.above):
        sheet.write(line, left + width / 2, y + LINE * index)
    y += LINE * len(page.above)
    if page.matrices:
        _row_of_matrices(sheet, page.matrices, left, y + 2, width, rows, row)
        y += LINE + 10 + row * tallest
    for index, line in enumerate(page.below):
        sheet.write(line, left + width / 2, y + LINE * index, sheet.look.muted)


def _row_of_matrices(
    sheet: Lettering, matrices: Sequence[Matrix], left: float, top: float, width: float, rows: int, row: float
) -> None:
    for columns in range(min(MOST_COLUMNS, max(each.values[0].size for each in matrices) + 1), 1, -1):
        grids = [_Grid(each, rows, columns) for each in matrices]
        if sum(grid.width for grid in grids) <= width - 6:
            break
    x = left + (width - sum(grid.width for grid in grids)) / 2
    middle = top + LINE / 2 + 2 + row * max(len(grid.rows) for grid in grids) / 2
    for grid in grids:
        grid.write(sheet, x, top, middle, row)
        x += grid.width


class _Grid:
    def __init__(self, matrix: Matrix, rows: int, columns: int) -> None:
        values = matrix.values.reshape(len(matrix.values), -1)
        self.matrix, self.rows, self.columns = matrix, _kept(len(values), rows), _kept(values.shape[1], columns)
        self.cells = [[_cell(values, i, j) for i in self.rows] for j in self.columns]
        self.widths = [GAP + (LETTER - 0.4) * max(map(len, cells)) for cells in self.cells]
        self.lead = SIGN if matrix.sign else 0
        self.width = self.lead + max(sum(self.widths) + BRACKETS, PROSE_LETTER * len(matrix.name) + 8)

    def write(self, sheet: Lettering, left: float, top: float, middle: float, row: float) -> None:
        matrix, centre = self.matrix, left + (self.lead + self.width) / 2
        x, half = centre - sum(self.widths) / 2, row * len(self.rows) / 2
        sheet.write(matrix.sign, left + self.lead / 2, middle)
        sheet.write(matrix.name, centre, top, sheet.look.muted)
        for edge, inward in ((x - 3, 4), (x + sum(self.widths) + 3, -4)):
            sheet.stroke([edge + inward, edge, edge, edge + inward], [middle - half] * 2 + [middle + half] * 2)
        for j, cells, width in zip(self.columns, self.cells, self.widths, strict=True):
            x += width
            for place, (i, cell) in enumerate(zip(self.rows, cells, strict=True)):
                colour = sheet.look.muted if i is None or j is None else matrix.colour(i, j) if matrix.colour else ""
                sheet.write(cell, x - GAP / 2, middle - half + row * (place + 0.5), colour, "right")


def _kept(count: int, most: int) -> list[int | None]:
    """None stands for those left out."""
    if count <= most:
        return list(range(count))
    return [*range(most - 2), None, count - 1] if most > 2 else [0, None]


def _cell(values: Floats, row: int | None, column: int | None) -> str:
    if row is None or column is None:
        return "⋮" if column is not None else "⋯" if row is not None else "⋱"
    return figure_text(values[row, column])
