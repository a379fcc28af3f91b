"""A script that prints a workbook's sheets as lines of JSON.

It runs in a process of its own: the workbook library lays a sheet out as a full rectangle and aborts when
memory runs out, so a tiny file with one far-off cell would otherwise take the server down.

Standard input holds a line of settings and then the workbook. The output is the list of sheet names, and for
each sheet a description, batches of rows, and null.
"""

import io
import sys
from contextlib import suppress
from itertools import islice

import orjson
from python_calamine import CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum


def _cap_memory(size: int) -> None:
    if sys.platform != "win32":
        import resource

        with suppress(ValueError, OSError):  # a lower cap is in force, or the system has none
            resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
            resource.setrlimit(resource.RLIMIT_AS, (size, size))


def _send(message: object) -> None:
    sys.stdout.buffer.write(orjson.dumps(message, default=str, option=orjson.OPT_APPEND_NEWLINE))
    sys.stdout.buffer.flush()


def main() -> None:
    settings = orjson.loads(sys.stdin.buffer.readline())
    _cap_memory(settings["memory"])
    workbook = CalamineWorkbook.from_filelike(io.BytesIO(sys.stdin.buffer.read()))
    sheets = [sheet for sheet in workbook.sheets_metadata if sheet.typ == SheetTypeEnum.WorkSheet]
    _send([sheet.name for sheet in sheets])
    for name in [sheet.name for sheet in sorted(sheets, key=lambda sheet: sheet.visible != SheetVisibleEnum.Visible)]:
        if settings["sheet"] not in (None, name):
            continue
        sheet = workbook.get_sheet_by_name(name)
        top, left = sheet.start or (0, 0)
        _send({"name": name, "top": top, "left": left, "height": sheet.height, "width": sheet.width})
        if sheet.start:
            # These start at the sheet's first row, but not at its first column.
            rows = islice(sheet.iter_rows(), top, None)
            while batch := list(islice(rows, 500)):
                _send(batch)
        _send(None)


if __name__ == "__main__":
    main()
