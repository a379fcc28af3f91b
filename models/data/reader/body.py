"""The rows below the header, sorted into data and the rest."""

import re
from collections.abc import Iterator
from operator import itemgetter

from models.data.reader.cells import JOINT, Cells, Row, extent, is_gap, shape_of, shown
from models.data.reader.limits import MAX_COLUMNS, check_size
from models.data.reader.profile import Profile, is_rule, kind_of
from models.data.reader.reading import LeftOut
from models.data.reader.totals import SUMMARY_HINT, is_sum_of, summary_kind
from models.errors import Refusal
from models.progress import checkpoint

_PREVIEW_ROWS = 8
_LISTED = 100
_FOOT_ROWS = 40  # totals and notes are looked for more keenly among this many last rows
_BATCH_ROWS = 200
_DIGIT = re.compile(r"\d")
TOTAL, NOTE = "a total or summary", "a note"


class Body:
    def __init__(self, profile: Profile, header: Row | None, width: int, positional: bool, keep_rows: bool) -> None:
        """`positional` says that an empty cell keeps its place, which it does not between spaces."""
        self.columns = [Cells() for _ in range(width)]
        self.count = 0
        self.preview: list[list[str]] = []
        self.left_out: list[LeftOut] = []
        self.left_out_count = 0
        self.notes: list[str] = []
        self._profile, self._width, self._positional, self._keep_rows = profile, width, positional, keep_rows
        self._header = header.cells if header else None
        self._label, self._probe = profile.used[0], max(profile.typed, default=0)  # the cells that betray odd rows
        self._first_uneven: Row | None = None
        self._uneven_count = 0
        self._padded = 0
        self._second_table = False

    def read(self, rows: Iterator[Row], lines: int) -> None:
        pending: list[Row] = []
        for batch in _batches(rows, self._width):
            checkpoint(min(batch[0].line / lines, 1), "Reading rows")
            if self._are_plain([row.cells for row in batch]):
                pending += batch
            else:
                for row in batch:
                    if self._is_plain(row.cells) or self._admit(row, pending):
                        pending.append(row)
            if len(pending) > _FOOT_ROWS:
                self._pack(pending[:-_FOOT_ROWS])
                del pending[:-_FOOT_ROWS]
        if not self._keep_rows:
            self._trim_foot(pending)
        self._pack(pending)
        self._report()

    def leave_out(self, row: Row, reason: str) -> None:
        self.left_out_count += 1
        if len(self.left_out) < _LISTED:
            text = " | ".join(cell for cell in row.cells[:40] if cell.strip())
            self.left_out.append(LeftOut(row.line, shown(text, 120), reason))

    def _is_plain(self, cells: list[str]) -> bool:
        if self._second_table or len(cells) != self._width or cells == self._header:
            return False
        return bool(_DIGIT.search(cells[self._probe])) and not SUMMARY_HINT.search(cells[self._label])

    def _are_plain(self, rows: list[list[str]]) -> bool:
        """The same test on many rows at once, by their shapes."""
        if self._second_table or set(map(len, rows)) != {self._width} or self._header in rows:
            return False
        probes, labels = (
            set(shape_of(JOINT.join(map(itemgetter(place), rows))).split(JOINT)) for place in (self._probe, self._label)
        )
        return all("9" in shape for shape in probes) and not any(map(SUMMARY_HINT.search, labels))

    def _admit(self, row: Row, pending: list[Row]) -> bool:
        """Whether an unusual row is data. If so, it is brought to the table's width."""
        cells = row.cells
        if not "".join(cells).strip():
            return False
        if reason := self._reason_against(row, pending):
            self.leave_out(row, reason)
            return False
        self._padded += len(cells) < self._width
        cells[self._width :] = []
        cells += [""] * (self._width - len(cells))
        return True

    def _reason_against(self, row: Row, pending: list[Row]) -> str | None:
        cells, profile = row.cells, self._profile
        if self._second_table:
            return "below the end of the table"
        if cells == self._header:
            return "the header again"
        if len(cells) == self._width and kind_of(next(filter(None, cells))) == "number":
            return None
        if profile.is_comment(cells):
            return "a comment"
        if len(cells) == self._width and not SUMMARY_HINT.search(cells[profile.used[0]]) and _all_gaps(cells, profile):
            return "a drawn line" if is_rule(cells) else None
        if is_rule(cells):
            return "a drawn line"
        fitting, misfitting = profile.fits(cells)
        uneven = extent(cells) > self._width or (len(cells) < self._width and not self._positional)
        if not self._keep_rows:
            if summary_kind(cells, profile) == "total":
                return TOTAL
            if not fitting and misfitting == len(profile.typed) and self._starts_table(row, pending):
                self._second_table = True
                self.notes.append(f"The table ends above line {row.line:,}, where another seems to start.")
                return "below the end of the table"
            if not fitting and (len(cells) != self._width or len(profile.filled(cells)) < min(2, self._width)):
                return NOTE
        if uneven:
            if fitting > misfitting:
                self._first_uneven = self._first_uneven or row
                self._uneven_count += 1
            return f"{extent(cells)} cells where the table has {self._width}" if fitting else NOTE
        return None

    def _starts_table(self, row: Row, pending: list[Row]) -> bool:
        """A row of names after a break, in a file that has no break after every row."""
        if len(pending) < 2 or len(self._profile.filled(row.cells)) < max(2, len(self._profile.used)):
            return False
        return row.line - pending[-1].line > pending[-1].line - pending[-2].line and extent(row.cells) <= self._width

    def _trim_foot(self, pending: list[Row]) -> None:
        profile = self._profile
        end, floor = len(pending), max(len(pending) - _FOOT_ROWS, 1)
        # A few ill-fitting rows after a break, such as "Slope, 2.3".
        for place in range(end - 1, max(floor, 2) - 1, -1):
            if profile.is_data(pending[place].cells):
                break
            if pending[place].line - pending[place - 1].line > pending[place - 1].line - pending[place - 2].line:
                end = place
        while end > floor and self._is_footer(pending, end - 1):
            end -= 1
        if end > floor and is_sum_of(pending[end - 1], pending[: end - 1], self.columns, profile):
            end -= 1
        for place, row in enumerate(pending[end:]):
            fitting, misfitting = profile.fits(row.cells)
            summed = not place and fitting and not misfitting
            self.leave_out(row, TOTAL if summed or summary_kind(row.cells, profile) else NOTE)
        del pending[end:]
        labels = [row.cells[self._label].strip() for row in pending]
        if len(labels) > 2 and all(labels[:-1]) and not labels[-1]:
            self.notes.append(f"Line {pending[-1].line:,} is read as data, but has no first cell. Is it a summary?")

    def _is_footer(self, pending: list[Row], place: int) -> bool:
        cells, profile = pending[place].cells, self._profile
        if not (kind := summary_kind(cells, profile)):
            fitting, misfitting = profile.fits(cells)
            lone = sum(not is_gap(cell) for cell in cells) == len(profile.filled(cells)) == 1 < self._width
            return not fitting and (lone or (misfitting > 0 and len(profile.filled(cells)) < len(profile.used)))
        label = profile.filled(cells)[:1]
        if any(profile.filled(row.cells)[:1] == label for row in pending[:place]):  # a rating such as "average"
            return False
        neighbours = pending[place - 1 : place] + pending[place + 1 : place + 2]
        return kind != "name" or any(summary_kind(row.cells, profile) for row in neighbours)

    def _pack(self, rows: list[Row]) -> None:
        if not rows:
            return
        self.count += len(rows)
        check_size(self.count, self._width)
        self.preview += [row.cells for row in rows[: _PREVIEW_ROWS - len(self.preview)]]
        for column, cells in zip(self.columns, zip(*(row.cells for row in rows), strict=True), strict=True):
            column.add(cells)

    def _report(self) -> None:
        self.left_out.sort(key=lambda row: row.line)
        if (row := self._first_uneven) and self._uneven_count > max(1, self.count / 5):
            raise Refusal(
                f"The rows are uneven: line {row.line:,} has {extent(row.cells)} cells where the table has "
                f"{self._width}. Check the separator, quote the cells that hold it, and mark gaps with NA."
            )
        if self._uneven_count:
            self.notes.append(f"Rows left out for having too many or too few cells: {self._uneven_count:,}.")
        if self._padded:
            self.notes.append(f"Rows that end early, whose last cells are read as gaps: {self._padded:,}.")


def _batches(rows: Iterator[Row], width: int) -> Iterator[list[Row]]:
    """Small enough not to wake the garbage collector, and cut short by a row far wider than the table."""
    batch = []
    for row in rows:
        batch.append(row)
        if len(batch) == _BATCH_ROWS or len(row.cells) > width + MAX_COLUMNS:
            yield batch
            batch = []
    if batch:
        yield batch


def _all_gaps(cells: list[str], profile: Profile) -> bool:
    return all(is_gap(cells[index]) for index in profile.typed)
