"""Predicted against actual, which works for any number of inputs."""

from components.context import Context
from components.request import Size
from components.views.look import Json, padded
from components.views.main.frame import drawn_rows, sample_note
from components.views.panel import Panel


def draw(context: Context, size: Size) -> Panel:
    look, drawn, name = context.look, drawn_rows(context), context.dataset.target.name
    low, high = padded(context.dataset.rows.y)
    traces = [look.line("fit", [low, high], [low, high], look.ink, 2, "perfect prediction")]
    outside = 0
    for role, rows in reversed(drawn.items()):
        if len(rows):
            predicted = context.shown.predict(rows.x)
            outside += int((~((predicted >= low) & (predicted <= high))).sum())
            traces.append(look.points(role, rows.y, predicted.clip(2 * low - high, 2 * high - low)))
    axes: Json = {"xaxis": look.axis(f"actual {name}", low, high), "yaxis": look.axis(f"predicted {name}", low, high)}
    notes = [sample_note(context, drawn), f"Predictions beyond the axes: {outside}." if outside else ""]
    return Panel(traces, look.layout(left=60, **axes), f"Predicted against actual {name}.", " ".join(notes).strip())
