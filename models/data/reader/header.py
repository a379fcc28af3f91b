"""Where the table starts, and which line names its columns."""

import re
from dataclasses import dataclass, field
from itertools import pairwise

from models.data.reader.cells import Row, extent, shown
from models.data.reader.options import ReadOptions, Separator
from models.data.reader.profile import Profile, has_comment_sign, is_rule, kind_of
from models.errors import Refusal

SPACED = ("spaces", "aligned")
_UNIT = re.compile(
    r"[(\[].*[)\]]|.{0,6}[/°%$€£²³µμΩ].{0,6}|[kmcnMGu]?(?:m|g|s|l|L|V|A|W|N|J|Pa|Hz|mol|K|M|Wh)[23]?|-|[CFh]"
    r"|(?i:min|sec|hr|day|hour|year|yr|minute|second|unit|lb|ft|in|oz|mph|deg ?[cf]?|degree|pp[mb]|usd|eur|gbp|bar"
    r"|met(?:er|re)|gram|volt|ohm|percent|count|kcal|rpm|bpm|mmhg|db|ha)s?"
)


@dataclass
class Header:
    start: int  # the first row of the head that belongs to the table's body
    row: Row | None = None
    names: list[str] = field(default_factory=list)  # as written, one for each column from the left
    notes: list[str] = field(default_factory=list)


def find_header(head: list[Row], profile: Profile, separator: Separator | None, options: ReadOptions) -> Header:
    first = _first_data_row(head, profile)
    place = (
        _chosen_place(head, options.header)
        if isinstance(options.header, int)
        else _place(head, first, profile, separator)
    )
    if place is None:
        while first and _is_partial_data(head[first - 1], profile):
            first -= 1
        above = head[first - 1] if first and options.header is None else None
        if above and len(above.cells) > profile.width and not has_comment_sign(above.cells):
            return Header(
                first, notes=[f"Line {above.line:,} has more words than there are columns, so it names none."]
            )
        return Header(first)
    if options.header == "none":
        return Header(first if has_comment_sign(head[place].cells) else place)

    start = place + 1
    while start < first and (is_rule(head[start].cells) or _is_units(head[start].cells, profile)):
        start += 1
    header = Header(start, head[place], _names(head[place].cells, separator))
    if options.header is None and profile.fits(head[place].cells)[0]:
        header.notes.append(f"Line {head[place].line:,} is taken as the header, although it holds numbers.")
    if separator == "comma" and options.header is None and "." not in "".join(head[first].cells):
        _refuse_if_too_short(header, head[first])
    if len(header.names) == profile.width - 1:
        _mend_short(header, [row.cells[0].strip() for row in head[first:] if len(row.cells) >= profile.width])
    elif place and head[place - 1].line == head[place].line - 1 and len(head[place - 1].cells) == len(header.names):
        header.names = _under_groups(header.names, head[place - 1].cells, profile)
    return header


def _chosen_place(head: list[Row], line: int) -> int:
    for place, row in enumerate(head):
        if row.line == line:
            return place
    raise Refusal(f"Line {line:,} cannot be the header: it is empty, or not near the top. Choose another line.")


def _first_data_row(head: list[Row], profile: Profile) -> int:
    places = [
        place for place, row in enumerate(head) if profile.is_data(row.cells) and not profile.is_comment(row.cells)
    ]
    if not places:
        return next((place for place, row in enumerate(head) if profile.fits(row.cells)[0]), 0)
    # Details such as "Batch, 417" pass for data, but stand apart from the header below them or are narrower.
    for passed, (above, below) in enumerate(pairwise(places[: len(places) // 2 + 1]), start=1):
        for place in range(above + 1, below):
            cells, earlier = head[place].cells, [head[each].cells for each in places[:passed]]
            apart = (
                head[place].line - head[above].line > place - above
                and head[below].line - head[place].line < 2 + below - place
            )
            narrow = max(map(extent, earlier)) < min(extent(cells), extent(head[below].cells))
            keyed = all(extent(each) <= 2 for each in earlier) and not any(row.cells == cells for row in head[:place])
            if profile.is_wordy(cells) and len(profile.filled(cells)) > 1 and (narrow or (apart and keyed)):
                return below
    return places[0]


def _place(head: list[Row], first: int, profile: Profile, separator: Separator | None) -> int | None:
    """The row above the data that names the most columns; of equals, the lowest."""
    counts: dict[int, int] = {}
    for place, row in enumerate(head[:first]):
        names = _names(row.cells, separator)
        if is_rule(row.cells) or not _could_name(names, profile, separator):
            continue
        if has_comment_sign(row.cells) and (counts.get(place - 1) or not _is_last_comment(head, place, first)):
            continue
        if place - 1 in counts and _is_second_line(head[place - 1].cells, row.cells, profile):
            continue
        # A blank or missing name above an index counts, or any row of words would outdo such a header.
        unnamed_index = len(names) == profile.width - 1 or not names[profile.used[0]]
        counts[place] = min(len(profile.filled(names)) + unnamed_index, len(profile.used))
    if _is_numbered_header(head[first:], profile) and max(counts.values(), default=0) < len(profile.used):
        return first
    if counts:
        best = max(counts, key=lambda place: (counts[place], place))
        below = best + 1
        grouped = below in counts and 2 * counts[below] > counts[best] and not _is_units(head[below].cells, profile)
        return below if grouped and len(profile.typed) > 1 else best
    if not first or (separator in SPACED and len(head[first - 1].cells) != profile.width):
        return None
    return first - 1 if _is_mixed_header(head[first - 1].cells, profile) else None


def _is_last_comment(head: list[Row], place: int, first: int) -> bool:
    return all(is_rule(row.cells) or is_rule([" ".join(row.cells).lstrip("#")]) for row in head[place + 1 : first])


def _could_name(names: list[str], profile: Profile, separator: Separator | None) -> bool:
    if separator in SPACED and len(names) not in (profile.width, profile.width - 1):
        return False
    if len(names) == profile.width - 1 and len(names) > 1:
        return profile.is_wordy(["", *names]) or profile.is_wordy(names)
    filled = profile.filled(names)
    lone_title = len(filled) == 1 < len(profile.used) and names[profile.used[0]].strip() != ""
    return profile.is_wordy(names) and not lone_title and not filled[0].endswith(":")


def _is_second_line(above: list[str], cells: list[str], profile: Profile) -> bool:
    """Units, or a first row such as "Ann, absent", below a row that names every column."""
    if len(set(profile.filled(above))) < len(profile.used) - 1 or has_comment_sign(above):
        return False
    return _is_units(cells, profile) or (
        len(profile.typed) == 1 and len(profile.filled(above)) == len(profile.used) > 1
    )


def _is_units(cells: list[str], profile: Profile) -> bool:
    filled = [text for cell in cells if (text := cell.strip())]
    return not profile.fits(cells)[0] and 2 * sum(bool(_UNIT.fullmatch(text)) for text in filled) >= len(filled)


def _is_mixed_header(cells: list[str], profile: Profile) -> bool:
    """Such as "wavelength, 10, 20": it starts with a word, and has one above a column of values."""
    starts_with_value = kind_of(cells[0]) in ("number", "date")
    whole = extent(cells) >= profile.width and not has_comment_sign(cells)
    return whole and profile.fits(cells)[1] > 0 and not starts_with_value


def _is_numbered_header(rows: list[Row], profile: Profile) -> bool:
    """Columns named by years, or 0, 1, 2, above values of another sort."""
    top, *below = (row.cells for row in rows)
    named = {index: top[index].strip() for index in profile.typed if index < len(top) and top[index].strip()}
    if len(named) < 2 or not below or not all(re.fullmatch("[0-9]{1,4}", name) for name in named.values()):
        return False
    numbers = [int(name) for name in named.values()]
    cells = [row[index].strip() for row in below for index in named if index < len(row)]
    if numbers == list(range(len(numbers))):
        return not top[0].strip() or all(not cell.lstrip("-").isdigit() for cell in cells)
    in_order = sorted(set(numbers)) in (numbers, numbers[::-1])
    years = in_order and all(1800 <= number <= 2100 for number in numbers)
    return years and 4 * sum(bool(re.fullmatch(r"(18|19|20)\d\d", cell)) for cell in cells) < len(cells)


def _is_partial_data(row: Row, profile: Profile) -> bool:
    if has_comment_sign(row.cells) or len(row.cells) < profile.width or is_rule(row.cells):
        return False
    fitting, misfitting = profile.fits(row.cells)
    return fitting > 0 and (not misfitting or extent(row.cells) == profile.width)


def _names(cells: list[str], separator: Separator | None) -> list[str]:
    names = [shown(cell, 200) for cell in cells]
    if separator in SPACED and names[0] in ("#", "%", "//"):
        names = names[1:]
    elif names[0] != "#":
        names[0] = re.sub(r"^(?:#+|//)(?! ?of\b) ?", "", names[0])
    if separator != "spaces":
        return names
    joined: list[str] = []
    for name in names:
        if joined and name.startswith(("(", "[")):  # "mass (kg)" is one name
            joined[-1] += f" {name}"
        else:
            joined.append(name)
    return joined


def _mend_short(header: Header, first_cells: list[str]) -> None:
    labels = all(cell.isdigit() or kind_of(cell) != "number" for cell in first_cells)
    if labels and len(set(first_cells)) == len(first_cells):
        header.names.insert(0, "")
        header.notes.append("The header is one name short, so the first column is taken to hold row names.")
    else:
        header.notes.append("The header is one name short, so the last column is taken to have no name.")


def _under_groups(names: list[str], groups: list[str], profile: Profile) -> list[str]:
    """Names that are missing or repeated take the name of the group above them."""
    if len(profile.filled(groups)) < 2 or has_comment_sign(groups):
        return names
    merged, group = [], ""
    for name, above in zip(names, groups, strict=True):
        group = shown(above) or group
        merged.append(shown(above) if not name else f"{group} {name}".strip() if names.count(name) > 1 else name)
    return merged


def _refuse_if_too_short(header: Header, row: Row) -> None:
    if len(header.names) < extent(row.cells) - 1:
        raise Refusal(
            f"Line {row.line:,} has {extent(row.cells)} cells under {len(header.names)} names. If commas are both the "
            "separator and a mark inside numbers, save the file with semicolons or tabs; otherwise name every column."
        )
