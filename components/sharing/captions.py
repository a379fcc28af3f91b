"""The plain text that goes under a figure: the scene's settings and errors, and each panel's own note."""

import re

from components.context import Context
from components.readout import describe
from components.views.look import figure_text
from components.views.panel import Panel
from models.analysis.scores import scores_of
from models.rows import Rows

# Advice on using the page, such as "Drag to turn it."
INSTRUCTION = re.compile(r"(?:[:;] |(?<=\. )|^)(?:click|drag|tap|press|pick) [^.]*(?:\.|$)", re.IGNORECASE)


def settings_caption(context: Context) -> str:
    count = len(context.train)
    points = f"{count:,} training point{'s' * (count != 1)}"
    if context.no_fit:
        return f"{describe(context.recipe)}; {points}."
    model = context.shown
    how = "" if model is context.best else ", weights set by hand"
    if context.stage < len(context.stages) - 1:
        how += f", at step {context.stage + 1} of {len(context.stages)}"
    scored = {"train": context.train} | held_out(context)
    errors = [f"{role} {figure_text(each.rmse)}" for role, rows in scored.items() if (each := scores_of(model, rows))]
    return f"{describe(context.recipe)}{how}; {points}. RMSE: {', '.join(errors)}."


def panel_note(panel: Panel) -> str:
    starred = any(each.get("marker", {}).get("symbol") == "star" and len(each["x"]) for each in panel.traces)
    return without_instructions(panel.caption) + " The star marks what held-out error picks." * starred


def without_instructions(text: str) -> str:
    return INSTRUCTION.sub(lambda found: "." * found[0].startswith((":", ";")), text)


def held_out(context: Context) -> dict[str, Rows]:
    """Test points that are hidden on the page stay out of every export."""
    return {role: getattr(context.data, role) for role in ("validation", *["test"] * context.display.test_points)}
