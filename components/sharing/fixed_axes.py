"""Brings a series of slides onto the same axes, so that only the data move from one to the next."""

import re

import numpy as np

from components.views.look import Json

FLOOR = "≈ 0"  # the tick of an error axis that stands for zero


def fix_axes(slides: list[Json]) -> list[str]:
    """Widens each axis to cover every slide. Gives the titles of those whose meaning changes along the way."""
    alike: dict[tuple, list[tuple[Json, list[Json]]]] = {}
    for plot in (plot for slide in slides for plot in slide["plots"]):
        for place, layout in (("plane", plot["layout"]), ("space", plot["layout"].get("scene", {}))):
            for name, axis in layout.items():
                if re.fullmatch(r"[xyz]axis\d*", name) and "range" in axis:
                    on_it = [t for t in plot["traces"] if t.get(f"{name[0]}axis", name[0]) == name.replace("axis", "")]
                    alike.setdefault((tuple(plot["box"]), place, name), []).append((axis, on_it))
    return [_title(group[0][0]) for (_, _, name), group in alike.items() if not _widened(name[0], group)]


def _widened(direction: str, group: list[tuple[Json, list[Json]]]) -> bool:
    axes = [axis for axis, _ in group]
    ticks = [dict(zip(axis.get("tickvals", []), axis.get("ticktext", []), strict=False)) for axis in axes]
    marks = {(text, value) for each in ticks for value, text in each.items() if text != FLOOR}
    one_scale = len(marks) == len({text for text, _ in marks}) == len({value for _, value in marks})
    if len({(axis.get("type"), _title(axis), bool(each)) for axis, each in zip(axes, ticks, strict=True)}) > 1:
        return False
    if not one_scale:
        return False
    ends = np.array([axis["range"] for axis in axes], float)
    span = [float(ends.min()), float(ends.max())][:: 1 if ends[0, 0] < ends[0, 1] else -1]
    common = _common_ticks(ticks, span, axes[0].get("type") == "log")
    for (axis, traces), own in zip(group, ticks, strict=True):
        if floors := [value for value, text in own.items() if text == FLOOR]:
            for trace in traces:  # what lay on this figure's floor lies on the common one
                trace[direction] = np.where(trace[direction] <= floors[0], min(common), trace[direction])
        axis.update(range=span, **({"tickvals": list(common), "ticktext": list(common.values())} if common else {}))
        if np.ptp(ends, axis=0).any():
            axis.pop("dtick", None)
    return True


def _common_ticks(ticks: list[dict[float, str]], span: list[float], log: bool) -> dict[float, str]:
    """As many of all the figures' ticks as keep clear of each other."""
    if all(each == ticks[0] for each in ticks):
        return ticks[0]
    every = sorted((value, text) for each in ticks for value, text in each.items())
    gap = abs(span[1] - span[0]) / (1.5 * max(map(len, ticks)) + 1)
    floored = any(text == FLOOR for _, text in every)
    kept = {every[0][0]: FLOOR if floored else every[0][1]}
    for value, text in every:
        if text != FLOOR and (np.log10(value / max(kept)) if log else value - max(kept)) >= gap:
            kept[value] = text
    return kept


def _title(axis: Json) -> str:
    return axis.get("title", {}).get("text", "")
