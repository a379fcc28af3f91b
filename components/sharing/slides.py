"""Lays panels out on a slide. The browser draws each plot and puts the pieces into one SVG."""

import re
import textwrap
from dataclasses import dataclass, replace
from typing import Literal

from components.context import Context
from components.request import Size
from components.scene import ViewName
from components.sharing.captions import settings_caption
from components.views.catalogue import VIEWS
from components.views.look import FONT, Json
from components.views.main import plot
from components.views.panel import Panel
from models.errors import Refusal
from models.part import Part
from models.progress import portion

FIT, ALL = "the-fit", "all-panels"
SIZES = {"16:9": (1280, 720), "4:3": (960, 720)}  # at 96 an inch, these are PowerPoint's own slides
TYPE_SIZES = {"one": 24, "all": 17}  # 18 and 13 points
MARGIN = 24
FIT_SHARE = 0.57  # of the width, where the side panels are beside it
LETTER = 0.56  # a generous width for a letter, in ems, since the reader's fonts are unknown
LEADING = 1.3
MOST_LINES = 4
# A caption's advice on using the page, such as "Drag to turn it."
INSTRUCTION = re.compile(r"(?:[:;] |(?<=\. )|^)(?:click|drag|tap|press|move|pick|hover) [^.]*(?:\.|$)", re.IGNORECASE)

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
    width, height = SIZES[style.shape]
    size = TYPE_SIZES["all" if style.subject == ALL else "one"]
    contexts = [_for_slide(each, style, size) for each in contexts]
    inner, small, look = width - 2 * MARGIN, min(size, 19) * 0.9, contexts[0].look
    captions = [_lines(settings_caption(each), inner, small) if style.caption else [] for each in contexts]
    top = MARGIN + 30 * LEADING * any(headings)
    bottom = height - MARGIN * 0.6 - max(map(len, captions)) * small * LEADING
    boxes = _boxes(contexts[0], style.subject, (MARGIN, top, inner, bottom - top))
    # How much room the notes take is known only once the views are drawn, and the views need to know their size.
    drawn = _drawn(contexts, boxes, 0)
    titled, noted = style.subject == ALL, style.caption
    for index, (name, (left, upper, across, down)) in enumerate(boxes):
        notes = max(len(_note(cells[index], small)) for cells in drawn) * noted
        head = size * LEADING * titled
        boxes[index] = (name, (left, upper + head, across, down - head - notes * small * LEADING))
    slides = []
    for cells, heading, caption in zip(_drawn(contexts, boxes, 1), headings, captions, strict=True):
        texts = _texts([heading] * bool(heading), MARGIN, MARGIN * 0.7, 30, look.ink, bold=True)
        for cell in cells:
            left, upper, across, down = cell.box
            if titled:
                title = _lines(_title(cell), across, size)[:1]
                texts += _texts(title, left, upper - size * LEADING, size, look.ink, bold=True)
            if isinstance(cell.panel, str):
                reason = _lines(_without_instructions(cell.panel), across, size)
                texts += _texts(reason, left, upper + down / 3, size, look.muted)
            texts += _texts(_note(cell, small) * noted, left, upper + down, small, look.muted)
        texts += _texts(caption, MARGIN, bottom, small, look.muted)
        plots = [_plot(cell, cell.panel) for cell in cells if isinstance(cell.panel, Panel)]
        slides.append({"size": [width, height], "paper": look.paper, "font": FONT, "plots": plots, "texts": texts})
    if not any(slide["plots"] for slide in slides):
        raise Refusal(str(drawn[0][0].panel))
    return slides


def _for_slide(context: Context, style: Style, type_size: float) -> Context:
    return replace(context, request=context.request.edited("theme", style.theme).edited("type_size", type_size))


def _boxes(context: Context, subject: str, whole: Box) -> list[tuple[str, Box]]:
    if subject != ALL:
        return [(subject, whole)]
    left, top, width, height = whole
    enlarged, panels = context.display.enlarged, context.display.panels
    names = panels if enlarged is None else [panels[enlarged]]
    split, each = width * (FIT_SHARE if enlarged is None else 0.5), height / len(names)
    side = [(name, (left + split, top + row * each, width - split, each - 4)) for row, name in enumerate(names)]
    return [(FIT, (left, top, split - MARGIN / 2, height - 4)), *side]


def _drawn(contexts: list[Context], boxes: list[tuple[str, Box]], turn: int) -> list[list[Cell]]:
    drawn = []
    for index, context in enumerate(contexts):
        with portion(turn * len(contexts) + index, 2 * len(contexts), "Computing the figures"):
            drawn.append([Cell(name, box, _panel(context, name, box[2:])) for name, box in boxes])
    return drawn


def _panel(context: Context, name: str, size: Size) -> Panel | str:
    if name != FIT and name not in VIEWS:
        return f"There is no view called “{name}”."
    try:
        return (plot.draw if name == FIT else VIEWS[name].draw)(context, size)
    except Refusal as refusal:
        return str(refusal)


def _title(cell: Cell) -> str:
    own = cell.panel.title if isinstance(cell.panel, Panel) else ""
    return own or (VIEWS[cell.name].question if cell.name in VIEWS else "The fit")


def _note(cell: Cell, size: float) -> list[str]:
    caption = cell.panel.caption if isinstance(cell.panel, Panel) else ""
    return _lines(_without_instructions(caption), cell.box[2], size)


def _without_instructions(text: str) -> str:
    return INSTRUCTION.sub(lambda found: "." * found[0].startswith((":", ";")), text)


def _lines(text: str, width: float, size: float) -> list[str]:
    return textwrap.wrap(" ".join(text.split()), int(width / size / LETTER), max_lines=MOST_LINES, placeholder=" …")


def _texts(lines: list[str], left: float, top: float, size: float, colour: str, bold: bool = False) -> list[Json]:
    style = {"x": left, "size": round(size, 1), "colour": colour, "bold": bold}
    return [style | {"text": line, "y": round(top + (row * LEADING + 1) * size, 1)} for row, line in enumerate(lines)]


def _plot(cell: Cell, panel: Panel) -> Json:
    layout = {name: value for name, value in panel.layout.items() if name != "meta"}
    box = [round(each) for each in cell.box]
    return {"view": cell.name, "box": box, "traces": panel.traces, "layout": layout, "summary": panel.summary}
