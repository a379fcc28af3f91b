"""Three ways to draw how far each point is from the curve."""

import numpy as np

from components.views.look import Json, Look, faded
from models.arrays import Floats

MOST_RESIDUALS = 300  # beyond this they only hide the points
COILS = 5


def residual_trace(look: Look, style: str, x: Floats, y: Floats, fitted: Floats, per_pixel: Floats) -> Json:
    """`per_pixel` holds the axes' units in one pixel, across and up."""
    if style == "none" or len(x) > MOST_RESIDUALS:
        x = y = fitted = np.empty(0)
    gap = np.full(len(x), np.nan)
    if style == "squares":
        side = x + np.abs(y - fitted) / per_pixel[1] * per_pixel[0]
        across, up = [x, side, side, x, x, gap], [y, y, fitted, fitted, y, gap]
    elif style == "springs":
        sway = [0, 0, *[1, -1] * COILS, 0, 0]
        shares = [0, 0.1, *np.linspace(0.14, 0.86, 2 * COILS), 0.9, 1]
        across = [*(x + look.px(5) * per_pixel[0] * each for each in sway), gap]
        up = [*(fitted + share * (y - fitted) for share in shares), gap]
    else:
        across, up = [x, x, gap], [y, fitted, gap]
    trace = look.line("residuals", np.ravel(across, "F"), np.ravel(up, "F"), faded(look.train, 0.55), 1.5)
    return trace | {"fill": "toself", "fillcolor": faded(look.train, 0.12)} if style == "squares" else trace
