"""Text and rules placed by the pixel, so that tables and matrices are figures like any other."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from typing import Literal

import numpy as np

from components.request import Size
from components.views.common import texts
from components.views.look import Json, Look
from components.views.tiles import room

LETTER = 7.1  # a generous width for one character
Align = Literal["left", "centre", "right"]
POSITIONS = {"left": "middle right", "centre": "middle center", "right": "middle left"}


class Lettering:
    """Places are in pixels at the usual type size, from the top left corner. `zoom` then enlarges the whole."""

    def __init__(self, look: Look, size: Size, zoom: float = 1) -> None:
        self.look = replace(look, type_size=look.type_size * zoom)
        self.width, self.height = room(self.look, size)
        self._words: dict[Align, list[tuple[float, float, str, str]]] = defaultdict(list)
        self._strokes: list[tuple[float, float]] = []

    def write(self, text: str, x: float, y: float, colour: str = "", align: Align = "centre") -> None:
        if text.strip():  # Plotly drops an empty text's element, and then loses a later one when it redraws
            self._words[align].append((x, y, text, colour or self.look.ink))

    def stroke(self, x: Sequence[float], y: Sequence[float]) -> None:
        self._strokes += [*zip(x, y, strict=True), (np.nan, np.nan)]

    def figure(self, beneath: Sequence[Json] = ()) -> tuple[list[Json], Json]:
        look = self.look
        across, down = np.reshape(self._strokes, (-1, 2)).T
        traces = [*beneath, look.line("strokes", across, down, look.muted, 1.2)]
        for align, words in self._words.items():
            x, y, text, colours = zip(*words, strict=True)
            traces.append(texts(look, align, x, y, text, list(colours), POSITIONS[align]))
        xaxis, yaxis = look.axis("", 0, self.width, visible=False), look.axis("", self.height, 0, visible=False)
        return traces, look.layout(0, 0, 0, 0, xaxis=xaxis, yaxis=yaxis, showlegend=False)
