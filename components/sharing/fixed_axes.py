"""Brings a series of slides onto the same axes, so that only the data move from one to the next."""

import html
import re
from collections import defaultdict

import numpy as np

from components.views.error_axis import FLOOR
from components.views.look import Json

Use = tuple[Json, list[Json]]  # one slide's axis, and the traces that are drawn against it


def fix_axes(slides: list[Json]) -> str:
    """Widens each axis to cover every slide on which it means the same. Gives a note on what could not be fixed."""
    places: dict[tuple, dict[tuple, list[Use]]] = defaultdict(lambda: defaultdict(list))
    tables = False
    for plot in (plot for slide in slides for plot in slide["plots"]):
        for name, axis in (plot["layout"] | plot["layout"].get("scene", {})).items():
            if not (re.fullmatch(r"[xyz]axis\d*", name) and "range" in axis):
                continue
            if not axis.get("visible", True):  # a table, laid out by the pixel
                tables = True
                continue
            traces = [each for each in plot["traces"] if each.get(name[:5], name[0]) == name.replace("axis", "")]
            meaning = (axis.get("title", {}).get("text", ""), axis.get("type"), "tickvals" in axis)
            places[name, *plot["box"]][meaning].append((axis, traces))
    loose = []
    for (name, *_), meanings in places.items():
        fixed = [_widened(name[0], uses) for uses in meanings.values()]
        if fixed != [True]:
            loose.append(" / ".join(dict.fromkeys(html.unescape(title) or "untitled" for title, *_ in meanings)))
    notes = [f"An axis that changes its meaning cannot be fixed: {'; '.join(loose)}."] * bool(loose)
    return " ".join(notes + ["A table, and any bars in it, is scaled for each figure."] * tables)


def _widened(direction: str, uses: list[Use]) -> bool:
    axes = [axis for axis, _ in uses]
    ticks = [dict(zip(axis.get("tickvals", []), axis.get("ticktext", []), strict=False)) for axis in axes]
    marks = {(text, value) for each in ticks for value, text in each.items() if text != FLOOR}
    if not len(marks) == len({text for text, _ in marks}) == len({value for _, value in marks}):
        return False  # the same label lies at different heights
    ends = np.array([axis["range"] for axis in axes], float)
    span = [float(ends.min()), float(ends.max())][:: 1 if ends[0, 0] < ends[0, 1] else -1]
    common = _common_ticks(ticks, span, axes[0].get("type") == "log")
    for (axis, traces), own in zip(uses, ticks, strict=True):
        if floors := [value for value, text in own.items() if text == FLOOR]:
            for trace in traces:  # what lay on this figure's floor lies on the common one
                trace[direction] = np.where(trace[direction] <= floors[0], min(common), trace[direction])
        axis.update(range=span, **({"tickvals": list(common), "ticktext": list(common.values())} if common else {}))
        if np.ptp(ends, axis=0).any():
            axis.pop("dtick", None)
    return True


def _common_ticks(ticks: list[dict[float, str]], span: list[float], log: bool) -> dict[float, str]:
    """As many of all the figures' ticks as keep clear of each other, the roundest first."""
    if all(each == ticks[0] for each in ticks):
        return ticks[0]
    every = sorted((value, text) for each in ticks for value, text in each.items())
    gap = abs(span[1] - span[0]) / (1.5 * max(map(len, ticks)) + 1)
    kept = {every[0][0]: FLOOR} if any(text == FLOOR for _, text in every) else {}
    height = np.log10 if log else np.asarray
    for value, text in sorted(every, key=lambda tick: len(f"{abs(tick[0]):e}".partition("e")[0].rstrip("0"))):
        if text != FLOOR and all(abs(height(value) - height(other)) >= gap for other in kept):
            kept[value] = text
    return dict(sorted(kept.items()))
