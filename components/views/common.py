"""What several views say, or ask of the scene, in the same way."""

from collections.abc import Sequence

from numpy.typing import ArrayLike

from components.actions.editing import MOST_BY_HAND
from components.context import Context
from components.views.look import Json, Look, numbers, plain
from components.views.panel import Button, Choice, PlaneHandle
from models.analysis.coordinates import Coordinates
from models.errors import Refusal
from models.features import Digits, Features
from models.fitting import Fit
from models.formula.spell import SUBSCRIPTS

MOST_IN_MENU = 60


def shown_fit(context: Context) -> Fit:
    if context.no_fit:
        raise Refusal(context.no_fit)
    return context.shown


def revealed_fit(context: Context) -> Fit:
    """For a view that is made of best fits."""
    shown_fit(context)
    if context.best_is_hidden:
        raise Refusal("This view would give away the best fit. Reveal it first.")
    return context.best


def fit_colour(context: Context) -> str:
    return context.look.ink if context.shown is context.best else context.look.accent


def weight_name(index: int) -> str:
    return f"w{str(index).translate(SUBSCRIPTS)}"


def shortened(text: str, longest: int) -> str:
    """From the middle, since names such as [species = Gentoo] differ at the end."""
    head = (longest - 1) // 3
    return text if len(text) <= longest else f"{text[:head]}…{text[head + 1 - longest :]}"


def mapping_note(features: Features) -> str:
    return "u is x mapped to [−1, 1]." if features.definitions(Digits()) else ""


def sentences(*parts: str) -> str:
    return " ".join(filter(None, parts))


def chosen_pair(context: Context, allowed: range, usual: tuple[int, int]) -> tuple[int, int]:
    """Two different weights: the user's where the model still has them."""
    options = context.display.options
    across = options.across if options.across is not None and options.across in allowed else usual[0]
    up = next(
        each for each in (options.up, usual[1], usual[0]) if each is not None and each in allowed and each != across
    )
    return across, up


def weight_choice(option: str, label: str, value: int, allowed: range, names: Sequence[str]) -> Choice:
    listed = sorted({*allowed[:MOST_IN_MENU], value})
    return Choice(f"display.options.{option}", label, value, [(each, shortened(names[each], 14)) for each in listed])


def hand_handle(context: Context, coordinates: Coordinates, across: int, up: int | None = None) -> PlaneHandle | None:
    """Dragging sets the weights by hand. The best fit stays on show, unless the user has hidden it."""
    if len(context.shown.weights) > MOST_BY_HAND:
        return None
    base, per_x, per_y = (each.tolist() for each in coordinates.weights_over(across, up))
    edits = [("display.reveal", True)] if context.display.by_hand is None else []
    return PlaneHandle("display.by_hand", base, per_x, per_y, edits)


def back_to_best(context: Context) -> list[Button]:
    if context.display.by_hand is None or context.best_is_hidden:
        return []
    return [Button("Best fit", "Drop your own weights, and go back to the best.", edits=[("display.by_hand", None)])]


def texts(
    look: Look, uid: str, x: ArrayLike, y: ArrayLike, words: Sequence[str], colour: str | list[str], position: str
) -> Json:
    """Plain words at places in the plot. One trace of them is far quicker to draw than as many annotations."""
    font = {"color": colour, "size": look.px(12)}
    style = {"mode": "text", "textposition": position, "textfont": font, "showlegend": False, "cliponaxis": False}
    return {"type": "scatter", "uid": uid, "x": numbers(x), "y": numbers(y), "text": [*map(plain, words)], **style}
