"""Noise densities standing along the curve, and the log likelihood beside the error."""

import numpy as np

from components.context import Context
from components.request import Size
from components.views.common import back_to_best, fit_colour, hand_handle, shown_fit, weight_choice, weight_name
from components.views.look import faded, figure_text
from components.views.main.curve import curve_of
from components.views.main.frame import Frame, drawn_rows
from components.views.panel import Choice, Panel, View
from components.views.tiles import Tile, filled, is_roomy, over_points, pictures, steady, strands, tiled
from models.analysis.coordinates import Coordinates
from models.analysis.noise import Noise, nearest_noise, profile
from models.errors import Refusal

PICTURES = {"densities": "Densities", "peak": "Peak"}
NOISES = {"gaussian": ("Gaussian", "σ"), "laplace": ("Laplace", "b")}
MOST_DENSITIES = 10
REACH = {"gaussian": 3.2, "laplace": 4.5}  # of a drawn density, in units of its scale


def draw(context: Context, size: Size) -> Panel:
    model, options = shown_fit(context), context.display.options
    kind = options.noise or nearest_noise(context.recipe.loss)
    noise = Noise.likeliest(kind, model if context.best_is_hidden else context.best)
    if not noise.scale:
        raise Refusal("The fit hits every point, so the likeliest noise is none at all and the likelihood is infinite.")
    shown, choice = pictures(context, size, "likelihood", PICTURES)
    coordinates = Coordinates(context.best, model)
    weights = range(len(coordinates.of_best))
    index = options.across if options.across is not None and options.across in weights else min(1, weights[-1])
    roomy = is_roomy(context.look, size)
    reading = f"log likelihood {figure_text(noise.of_fit(model))}"
    note = f"{NOISES[kind][1]} = {figure_text(noise.scale)}, {reading}"
    tiles = [
        _densities(context, noise, note) if name == "densities" else _peak(context, coordinates, index, noise)
        for name in shown
    ]
    choices = [choice, Choice("display.options.noise", "Noise", kind, [(k, name) for k, (name, _) in NOISES.items()])]
    if "peak" in shown and len(weights) > 1:
        choices.append(weight_choice("across", "Weight to vary", index, weights, [*map(weight_name, weights)]))
    brief = "" if "peak" in shown else "Longer bars are likelier points."
    return Panel(
        *tiled(context.look, size, tiles),
        f"Under {NOISES[kind][0]} noise, the fit has {reading}.",
        caption=_caption(coordinates, noise) if roomy else brief,
        choices=choices,
        buttons=back_to_best(context) if roomy else [],
        handle=hand_handle(context, coordinates, index) if shown == ["peak"] else None,
    )


def _caption(coordinates: Coordinates, noise: Noise) -> str:
    if coordinates.best.recipe.loss != noise.loss:
        return f"This noise is likeliest at the least {noise.loss.title.lower()} error, which is not the one fitted."
    if coordinates.penalty:
        return "The penalty holds the fit back from the peak."
    return "The likelihood peaks where the error is least."


def _densities(context: Context, noise: Noise, note: str) -> Tile:
    """Each stands on its side at a point's x, and a bar from the point shows the density that it gets."""
    look, frame, train = context.look, Frame.of(context), drawn_rows(context)["train"]
    x, y = frame.located(train)
    spots = np.linspace(x.min(), x.max(), MOST_DENSITIES - 3)
    chosen = np.arange(len(x)) if len(x) <= MOST_DENSITIES else np.unique(np.abs(x - spots[:, None]).argmin(axis=1))
    at, height = x[chosen, None], y[chosen, None]
    misses = (train.y[chosen] - context.shown.predict(train.x[chosen]))[:, None]
    width = 0.72 * np.ptp(frame.window[:2]) / max(len(chosen) + 1, 7) / noise.density(np.zeros(1))
    offsets = noise.scale * REACH[noise.kind] * np.linspace(-1, 1, 41)
    outline = (
        np.concatenate([[0], noise.density(offsets), [0, 0]]),
        np.append(offsets[0], [*offsets, *offsets[[-1, 0]]]),
    )
    bells = strands(at + width * outline[0], frame.clipped(height - misses + outline[1]))
    left, right, bottom, top = frame.window
    wider = Frame(context, (left, right + 0.07 * (right - left), bottom, top))
    places, curve = curve_of(wider, context.shown)
    traces = [
        look.points("train", x, y, 7, named=False) | {"opacity": 0.3},
        filled(look.line("densities", *bells, faded(look.cv, 0.7), 1, "noise"), faded(look.cv, 0.16)),
        look.line("fit", places, frame.clipped(curve), fit_colour(context), 2.6),
        look.line("bars", *strands(at + width * noise.density(misses) * [0, 1], height), look.cv, 3),
        look.dots("chosen", x[chosen], y[chosen], look.train, 7),
    ]
    return over_points(wider, traces, note)


def _peak(context: Context, coordinates: Coordinates, index: int, noise: Noise) -> Tile:
    look, span = context.look, steady(coordinates.interest(index), 0)
    found, here = profile(coordinates, index, noise, span), coordinates.of_shown[index]
    places, error_name = found.places, f"{context.recipe.loss.title.lower()} error"
    marked = 0 if context.best_is_hidden else 1
    lowest, peak = [found.lowest] * marked, [found.peak] * marked
    traces = [
        look.line("error", places, found.errors, look.train, 2.4, error_name),
        look.dots("lowest", places[lowest], found.errors[lowest], look.train, 11),
        look.line("likelihood", places, found.log_likelihoods, look.cv, 2.4, "log likelihood") | {"yaxis": "y2"},
        look.dots("peak", places[peak], found.log_likelihoods[peak], look.cv, 11) | {"yaxis": "y2"},
    ]
    inside = (span[0] <= places) & (places <= span[1])
    yaxis = look.axis(error_name, *steady(np.append(found.errors[inside], 0)))
    second = look.axis("log likelihood", *steady(found.log_likelihoods[inside]))
    for axis, colour in ((yaxis, look.train), (second, look.cv)):
        axis["title"]["font"]["color"] = axis["tickfont"]["color"] = colour
    xaxis = look.axis(weight_name(index) + ", the other weights held" * (len(coordinates.of_best) > 1), *span)
    return Tile(
        traces, xaxis, yaxis, shapes=[look.rule(float(here), fit_colour(context), width=1.5)], second_axis=second
    )


VIEW = View(
    "likelihood",
    "Likelihood",
    "How likely are the points?",
    draw,
    {
        "data": {"source": {"kind": "sample", "curve": "line", "count": 7, "noise": 0.35}},
        "recipe": {"basis": {"kind": "linear"}},
    },
)
