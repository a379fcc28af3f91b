"""Lays panels out on a slide. The browser draws each plot and puts the pieces into one SVG."""

import textwrap
from dataclasses import dataclass
from typing import Literal

from components.context import Context
from components.request import Request, Size
from components.scene import ViewName
from components.sharing.captions import panel_note, settings_caption, without_instructions
from components.views.catalogue import VIEWS
from components.views.look import FONT, Json
from components.views.main import plot
from components.views.panel import Panel
from models.errors import Refusal
from models.part import Part
from models.progress import portion

FIT, ALL = "the-fit", "all-panels"
SIZES = {"16:9": (1280, 720), "4:3": (960, 720)}  # at 96 an inch, these are PowerPoint's own slides
TYPE_SIZES = {"one": 22, "all": 17}  # 16.5 and 13 points
SOLID_TYPE = 0.85  # of that: WebGL draws type larger, and its ticks would run into the axes' titles
CAPTION_SIZES = {"one": 17, "all": 15}
HEADING_SIZE = 30
GAP = 8
MARGIN = 24
FIT_SHARE = 0.57  # of the width, where the side panels are beside it
LETTER = 0.56  # a generous width for a letter, in ems, since the reader's fonts are unknown
LEADING = 1.3
MOST_LINES = 4

Box = tuple[float, float, float, float]  # left, top, width, height


class Style(Part):
    subject: ViewName = FIT  # or ALL, or the name of a view
    shape: Literal["16:9", "4:3"] = "16:9"
    theme: Literal["light", "dark"] = "light"
    caption: bool = True


@dataclass(frozen=True)
class Cell:
    """One panel's place. Where its view has no meaning for the scene, `panel` is the reason."""

    name: str
    box: Box
    panel: Panel | str


def slides_of(contexts: list[Context], style: Style, headings: list[str]) -> list[Json]:
    """A slide for each scene. Each gives its text the room that the wordiest needs, so that their plots line up."""
    (width, height), titled = SIZES[style.shape], style.subject == ALL
    size, small = (sizes["all" if titled else "one"] for sizes in (TYPE_SIZES, CAPTION_SIZES))
    contexts = [_restyled(each, theme=style.theme, type_size=size) for each in contexts]
    inner, look = width - 2 * MARGIN, contexts[0].look
    captions = [_lines(settings_caption(each), inner, small) if style.caption else [] for each in contexts]
    top = MARGIN * 0.7 + (HEADING_SIZE * LEADING + GAP * titled) * any(headings)
    bottom = height - MARGIN * 0.6 - max(map(len, captions)) * small * LEADING
    boxes = _boxes(contexts[0], style.subject, (MARGIN, top, inner, bottom - top))
    # How much room the notes take is known only once the views are drawn, and the views need to know their size.
    first_drawn = _drawn(contexts, boxes, 0)
    if all(isinstance(cell.panel, str) for cells in first_drawn for cell in cells):
        raise Refusal(str(first_drawn[0][0].panel))
    rooms = [max(len(_note(cell, small)) for cell in place) * style.caption for place in zip(*first_drawn, strict=True)]
    head = size * LEADING * titled
    boxes = [
        (name, (left, upper + head, across, down - head - GAP - room * small * LEADING))
        for (name, (left, upper, across, down)), room in zip(boxes, rooms, strict=True)
    ]
    slides = []
    for cells, heading, caption in zip(_drawn(contexts, boxes, 1), headings, captions, strict=True):
        texts = _texts([heading] * bool(heading), MARGIN, MARGIN * 0.7, HEADING_SIZE, look.ink, bold=True)
        for cell, room in zip(cells, rooms, strict=True):
            left, upper, across, down = cell.box
            texts += _texts(_lines(_title(cell), across, size, int(titled)), left, upper - head, size, look.ink, True)
            if isinstance(cell.panel, str):
                reason = _lines(without_instructions(cell.panel), across, size)
                texts += _texts(reason, left, upper + down / 3, size, look.muted)
            texts += _texts(_note(cell, small, room), left, upper + down + GAP / 2, small, look.muted)
        texts += _texts(caption, MARGIN, bottom, small, look.muted)
        plots = [_plot(cell, cell.panel) for cell in cells if isinstance(cell.panel, Panel)]
        slides.append({"size": [width, height], "paper": look.paper, "font": FONT, "plots": plots, "texts": texts})
    return slides


def _restyled(context: Context, **changes: object) -> Context:
    return Context(Request.model_validate(dict(context.request) | changes))


def _boxes(context: Context, subject: str, whole: Box) -> list[tuple[str, Box]]:
    if subject != ALL:
        return [(subject, whole)]
    left, top, width, height = whole
    enlarged, panels = context.display.enlarged, context.display.panels
    names = panels if enlarged is None else [panels[enlarged]]
    split, each = width * (FIT_SHARE if enlarged is None else 0.5), (height + GAP) / len(names)
    side = [(name, (left + split, top + row * each, width - split, each - GAP)) for row, name in enumerate(names)]
    return [(FIT, (left, top, split - MARGIN / 2, height)), *side]


def _drawn(contexts: list[Context], boxes: list[tuple[str, Box]], turn: int) -> list[list[Cell]]:
    drawn = []
    for index, context in enumerate(contexts):
        with portion(turn * len(contexts) + index, 2 * len(contexts), "Computing the figures"):
            drawn.append([Cell(name, box, _panel(context, name, box[2:])) for name, box in boxes])
    return drawn


def _panel(context: Context, name: str, size: Size) -> Panel | str:
    if name != FIT and name not in VIEWS:
        return f"There is no view called “{name}”."
    draw = plot.draw if name == FIT else VIEWS[name].draw
    try:
        panel = draw(context, size)
    except Refusal as refusal:
        return str(refusal)
    if "scene" in panel.layout:
        return draw(_restyled(context, type_size=SOLID_TYPE * context.look.type_size), size)
    return panel


def _title(cell: Cell) -> str:
    own = cell.panel.title if isinstance(cell.panel, Panel) else ""
    return own or (VIEWS[cell.name].question if cell.name in VIEWS else "The fit")


def _note(cell: Cell, size: float, most: int = MOST_LINES) -> list[str]:
    return _lines(panel_note(cell.panel), cell.box[2], size, most) if isinstance(cell.panel, Panel) else []


def _lines(text: str, width: float, size: float, most: int = MOST_LINES) -> list[str]:
    return textwrap.wrap(" ".join(text.split()), int(width / size / LETTER), max_lines=most, placeholder=" …")[:most]


def _texts(lines: list[str], left: float, top: float, size: float, colour: str, bold: bool = False) -> list[Json]:
    style = {"x": left, "size": round(size, 1), "colour": colour, "bold": bold}
    return [style | {"text": line, "y": round(top + (row * LEADING + 1) * size, 1)} for row, line in enumerate(lines)]


def _plot(cell: Cell, panel: Panel) -> Json:
    # Plotly's legend keys do not grow with the type, and would touch their names.
    wider = {name: value | {"itemwidth": 40} for name, value in panel.layout.items() if name.startswith("legend")}
    layout = panel.layout | wider | {"meta": None}
    box = [round(each) for each in cell.box]
    return {"view": cell.name, "box": box, "traces": panel.traces, "layout": layout, "summary": panel.summary}
