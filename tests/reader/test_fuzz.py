"""Whatever the bytes and the options, the reader gives a sound table or a refusal."""

import random

import numpy as np
import pytest

from models.data.reader import Question, ReadOptions, read_table
from models.errors import Refusal

CELLS = [
    *[
        "1",
        "2",
        "-3.5",
        "0,25",
        "1,234",
        "1.234,5",
        "1 234",
        "1e5",
        "1e999",
        "(4)",
        "5-",
        "7%",
        "$8",
        "9 kg",
        "５",
        "٣",
    ],
    *["", " ", "NA", "#N/A", "-", "---", "x", "y", "date", "train", "Total", "Mean", "max", "#", "# c", "(m)", "²"],
    *["2024-01-31", "01/02/2024", "13/13/13", "00-00-00", "3 May 24", "2024Q9", "2024-01-01 25:61", "19700101"],
    *['"', '""', '"a\nb"', '="1"', "\0", "\1", "\ufeff", "\x1c", "\xa0", "null", "true", "[", "9" * 90, "sep=;", "0"],
]
CHOICES = {
    "separator": ["comma", "semicolon", "tab", "bar", "spaces", "aligned"],
    "decimal": [".", ","],
    "header": [1, 2, 3, "none"],
    "keep_rows": [True],
    "columns": [
        {name: {"kind": kind, "date_order": "year"} for name in ("x", "column 1")}
        for kind in ("number", "date", "category", "text")
    ],
}


def random_case(seed):
    chance = random.Random(seed)
    delimiter, mess = chance.choice([",", ";", "\t", " ", "  ", "|"]), chance.choice([0.05, 0.3, 0.9])
    pools = [chance.sample(CELLS, 2) if chance.random() < 0.6 else CELLS[:3] for _ in range(chance.randint(1, 4))]
    rows = [["x", "y", "date", "train"][: len(pools)]] * chance.randint(0, 1)
    rows += [[chance.choice(pool) for pool in pools] for _ in range(chance.randint(1, 8))]
    for _ in range(int(mess * 6 * chance.random())):
        rows.insert(chance.randint(0, len(rows)), chance.choices(CELLS, k=chance.randint(0, 5)))
    lines = (delimiter.join(chance.choice(CELLS) if chance.random() < mess / 3 else c for c in row) for row in rows)
    content = chance.choice(["\n", "\r\n", "\r"]).join(lines).encode(chance.choice(["utf-8"] * 5 + ["utf-16"]))
    options = {name: chance.choice(values) for name, values in CHOICES.items() if chance.random() < 0.15}
    return content[: chance.randrange(len(content) + 1)] if chance.random() < 0.1 else content, ReadOptions(**options)


def check(content, options, questions=0):
    try:
        reading = read_table("fuzz.csv", content, options)
    except Question as question:
        assert questions < 8
        return check(content, question.answers[-1][1], questions + 1)
    except Refusal:
        return False
    table = reading.table
    assert len(set(table.names)) == len(table.names) == len(reading.preview[0])
    assert all(table.names)
    assert {reading.suggestion.target, *reading.suggestion.inputs} <= set(table.names)
    for column, report in zip(table.columns, reading.columns, strict=True):
        assert len(column.values) == len(table) > 0
        assert not np.isinf(column.values).any()
        assert 0 <= report.unreadable <= report.gaps
        assert column.kind == "text" or report.gaps == np.isnan(column.values).sum()
    return True


@pytest.mark.parametrize("start", [0, 400])
def test_random_files(start):
    assert sum(check(*random_case(seed)) for seed in range(start, start + 400)) > 100
