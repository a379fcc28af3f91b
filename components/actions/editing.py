"""Edits that need the models: checking what was typed, picking the best value, pinning a fit."""

import re
from datetime import date
from typing import Annotated, Any

import numpy as np
from pydantic import Field, ValidationError

from components.context import Context
from components.readout import describe
from components.scene import MAX_LABEL, MAX_PINS, Pin
from components.views.error_axis import knob_handle
from components.views.look import Json, figure_text
from components.views.main.curve import curve_of
from components.views.main.frame import Frame
from models.analysis.choosing import best_index
from models.analysis.knobs import KnobName, as_swept, knob_names
from models.analysis.scores import scores_of
from models.errors import Refusal
from models.part import LARGEST, Part

MOST_BY_HAND = 26


def typed(context: Context, path: Annotated[str, Field(max_length=100)], text: str) -> Json:
    """A typed value becomes an edit only once it is known to work."""
    owner_path, _, name = path.rpartition(".")
    try:
        owner: Part = context.scene.value_at(owner_path)
        field, before = type(owner).model_fields[name], getattr(owner, name)
    except (AttributeError, KeyError):
        raise Refusal("That setting is no longer on the page.") from None
    value: Any = text
    if isinstance(before, tuple):
        value = [typed_number(each) for each in _listed(text.strip(" []()"))]
    elif not isinstance(before, str):
        value = None if not text.strip() and field.default is None else typed_number(text)
    try:
        scene = context.scene.edited(path, value)
    except ValidationError as error:
        raise Refusal(f"{field.title}: {error.errors()[0]['msg'].replace('Input', 'the value')}.") from None
    if isinstance(before, str) and len(context.train):
        scene.recipe.basis.place(context.train)
    stale = [(f"{owner_path}.{other}", default) for other, default in owner.resets(name).items()]
    return {"edits": [(path, scene.value_at(path)), *stale]}


def pick_best(context: Context, knob: KnobName) -> Json:
    recipe = as_swept(context.recipe, knob)
    if context.no_fit:
        raise Refusal(context.no_fit)
    if knob not in knob_names(recipe):
        raise Refusal("This model has no such setting to choose.")
    sweep = context.sweep(recipe, knob)
    if (best := best_index(sweep, context.scene.choosing)) is None:
        raise Refusal("There are too few training points to hold any out. Add some more.")
    handle, value = knob_handle(sweep.knob, context.recipe, recipe), float(sweep.knob.values[best])
    return {"edits": [*handle.edits, (handle.path, round(value) if sweep.knob.whole else float(f"{value:.3g}"))]}


def pin(context: Context) -> Json:
    """The oldest pin makes room for a fourth."""
    model, frame = context.shown, Frame.of(context)
    left, right = frame.window[:2]
    beyond = np.linspace(0, right - left, 30)[:0:-1]
    x, y = curve_of(frame, model, np.concatenate([left - beyond, frame.places, right + beyond[::-1]]))
    roles = ["train", *["test"] * context.display.test_points]
    errors = [f"{r} {figure_text(s.rmse)}" for r in roles if (s := scores_of(model, getattr(context.data, r)))]
    added = Pin(
        label=describe(context.recipe)[:300] if model is context.best else "Your fit",
        errors=f"RMSE {', '.join(errors)}",
        axes=(context.slice.along.column.name, context.dataset.target.name),
        x=tuple(x.clip(-LARGEST, LARGEST).tolist()),
        y=tuple(each if abs(each) <= LARGEST else None for each in y.tolist()),
        weights=tuple(np.nan_to_num(model.weights).clip(-LARGEST, LARGEST).tolist()),
        terms=tuple(label[:MAX_LABEL] for label in model.labels),
    )
    return {"edits": [("display.pins", [each.model_dump() for each in (*context.display.pins, added)[-MAX_PINS:]])]}


def toward_pin(context: Context, index: Annotated[int, Field(ge=0)]) -> Json:
    pins = context.display.pins[index : index + 1]
    shared = pins[0].weights_on(context.best.labels) if pins else []
    if all(each is None for each in shared):
        raise Refusal("That pinned fit has none of this model’s terms, so there are no weights to shrink toward.")
    return {"edits": [("recipe.penalty.toward", [each or 0.0 for each in shared])]}


def fit_by_hand(context: Context) -> Json:
    count = len(context.best.features)
    if count >= MOST_BY_HAND:
        raise Refusal(f"This model has {count + 1} weights; up to {MOST_BY_HAND} can be set by hand. Make it smaller.")
    level = float(f"{context.train.y.mean():.2g}")
    return {"edits": [("display.by_hand", [level, *[0] * count]), ("display.reveal", False)]}


def place_probe(context: Context) -> Json:
    left, right = Frame.of(context).window[:2]
    digits = 1 - int(np.floor(np.log10(right - left)))
    return {"edits": [("display.probe", round((left + right) / 2, digits)), ("display.plot", "along")]}


def _listed(text: str) -> list[str]:
    """Where spaces or semicolons part the values, a comma between digits is a decimal mark."""
    if re.search(r",\s", text) and re.search(r"\d,\d", text):
        raise Refusal("Commas are used here both within and between numbers. Write decimals with a point.")
    return [each for each in re.split(r",?[;\s]+" if re.search(r"[;\s]", text) else ",", text) if each]


def typed_number(text: str) -> float:
    """Also takes a typographic minus, a decimal comma that cannot be a thousands mark, and a date."""
    cleaned = text.strip().replace("−", "-")
    if re.fullmatch(r"-?[1-9]\d{0,2},\d{3}", cleaned):
        raise Refusal(f"Is the comma in “{text}” a decimal mark or a thousands mark? Use a point, or leave it out.")
    try:
        if re.fullmatch(r"\d{4}-\d\d-\d\d", cleaned):
            return (date.fromisoformat(cleaned) - date(1970, 1, 1)).days
        return float(cleaned.replace(",", "."))
    except ValueError:
        raise Refusal(f"“{text[:40]}” is not a number.") from None
