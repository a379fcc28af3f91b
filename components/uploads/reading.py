"""Reads a file that came with the request, and gives an account of how it was read."""

from components.actions.opening import edits_for_data
from components.context import Context
from components.views.look import Json
from models.data.dataset import Data
from models.data.importing import source_for, suggested_data, with_earlier_choice
from models.data.reader import Question, Reading, ReadOptions, read_table
from models.data.reader.formats import check_file, is_workbook
from models.data.tables import File, Name, Token, Upload, file_key
from models.errors import Refusal

SAMPLE_CELLS = 3


def read_file(context: Context, name: Name, salt: Token, options: ReadOptions) -> Json:
    """Replies with edits, a question, or a `problem` that other options might mend."""
    if (content := context.attachment) is None:
        raise Refusal("No file came with the request.")
    check_file(name, content)
    if not content or content.isspace():
        raise Refusal(f"{name} is empty.")
    upload = Upload(name=name, salt=salt, key=file_key(salt, content), options=options)
    try:
        return _opened(context, upload, read_table(name, content, options))
    except Question as question:
        answers = [{"label": label, "options": each.model_dump()} for label, each in question.answers]
        return {"question": str(question), "answers": answers}
    except Refusal as refusal:
        return {"problem": str(refusal), "workbook": is_workbook(content)}


def _opened(context: Context, upload: Upload, reading: Reading) -> Json:
    table, earlier = reading.table, context.scene.data
    source = source_for(upload, table)
    data = suggested_data(source, table, reading.suggestion)
    account = _account(reading, data)
    if isinstance(earlier.source, File) and earlier.source.key == upload.key:
        data = with_earlier_choice(data, table, earlier)
    reply = {"edits": edits_for_data(context, data), "key": upload.key, "account": account}
    return reply | ({"table": (source, table)} if source is upload else {})


def _account(reading: Reading, data: Data) -> Json:
    notes, taken, offered = list(reading.notes), len(data.inputs or ()), len(reading.suggestion.inputs)
    if taken < offered:
        notes.append(f"A fit of this many rows has room for the first {taken:,} of the {offered:,} possible inputs.")
    columns = [
        vars(report) | {"written": [row[place] for row in reading.preview[:SAMPLE_CELLS]]}
        for place, report in enumerate(reading.columns)
    ]
    told = ("separator", "decimal", "header", "sheet", "sheets", "left_out", "left_out_count")
    return {name: getattr(reading, name) for name in told} | {"columns": columns, "notes": notes}
