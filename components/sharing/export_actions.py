"""What the Export dialog asks of the server."""

import base64
import io
import zipfile
from collections.abc import Iterable
from itertools import accumulate
from typing import Annotated

from pydantic import Field

from components.context import Context
from components.readout import describe
from components.sharing.captions import held_out
from components.sharing.fixed_axes import fix_axes
from components.sharing.series import MOST_FIGURES, Series, offered_series, scenes_along
from components.sharing.slides import ALL, FIT, Style, slides_of
from components.views.catalogue import VIEWS
from components.views.look import Json
from models.equation import equation_of
from models.errors import Refusal
from models.latex import latex_of
from models.script.writer import CSV_NAME, script_of

SCRIPT_NAME = "fit.py"

Member = tuple[Annotated[str, Field(pattern=r"^\w[\w.-]{0,99}$")], Annotated[int, Field(ge=0)]]  # a name and a length


def export_choices(context: Context, sweeping: bool) -> Json:
    """What can be drawn, with the panels on show first; and what can be swept."""
    views = [name for name in dict.fromkeys([*context.display.panels, *VIEWS]) if name in VIEWS]
    subjects = [(FIT, "The fit"), (ALL, "All panels"), *((name, VIEWS[name].label) for name in views)]
    return {"subjects": subjects, "series": offered_series(context) if sweeping else [], "most_figures": MOST_FIGURES}


def draw_slides(context: Context, style: Style, series: Series | None = None) -> Json:
    if series is None:
        return {"slides": slides_of([context], style, [""])}
    contexts, headings = scenes_along(context, series)
    slides = slides_of(contexts, style, headings)
    return {"slides": slides, "note": fix_axes(slides)}


def zip_files(context: Context, members: Annotated[list[Member], Field(max_length=MOST_FIGURES)]) -> Json:
    """The attachment is the files, one after another."""
    content, ends = context.attachment or b"", [0, *accumulate(length for _, length in members)]
    if ends[-1] != len(content):
        raise Refusal("The figures did not arrive whole. Try again.")
    return {"zip": _zipped((name, content[ends[i] : ends[i + 1]]) for i, (name, _) in enumerate(members))}


def write_latex(context: Context) -> Json:
    equation = equation_of(context.shown)
    notes = ["For display mathematics. It has as many digits as it takes to give the drawn curve."]
    if not equation.exact:
        notes = ["These terms cancel beyond 17 digits, so this equation cannot reproduce the curve."]
    notes += ["Dates are in days since 1970."] * bool(_dates(context))
    text = latex_of(equation, context.dataset.target.name, context.train.names)
    return {"text": text, "name": "fit.tex", "note": " ".join(notes)}


def write_script(context: Context) -> Json:
    model, target = context.shown, context.dataset.target.name
    by_hand = model is not context.best
    script = script_of(model, held_out(context), target, describe(context.recipe), by_hand, _dates(context))
    reply = {"text": script.code, "name": SCRIPT_NAME, "note": script.about}
    if script.csv is None:
        return reply
    archive = _zipped([(SCRIPT_NAME, script.code.encode()), (CSV_NAME, script.csv.encode())])
    return reply | {"name": "fit.zip", "zip": archive, "note": f"{script.about} Its data come beside it, in a zip."}


def _dates(context: Context) -> list[str]:
    columns = [*(each.column for each in context.dataset.inputs), context.dataset.target]
    return [column.name for column in columns if column.kind == "date"]


def _zipped(members: Iterable[tuple[str, bytes]]) -> str:
    """In base64, since replies are JSON."""
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED, compresslevel=3) as archive:
        for name, content in members:
            archive.writestr(name, content)
    return base64.b64encode(packed.getvalue()).decode()
