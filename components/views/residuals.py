"""What the fit leaves over: against the input and against the fit, as a distribution, and against leverage."""

from collections.abc import Callable

import numpy as np

from components.context import Context
from components.request import Size
from components.views.common import shown_fit
from components.views.look import Json, faded, figure_text
from components.views.main.frame import Frame, drawn_rows
from components.views.panel import Panel, View
from components.views.tiles import Tile, boxes, filled, over_input, pictures, steady, tiled
from models.analysis.noise import Noise, histogram, nearest_noise
from models.analysis.scores import without_round_off
from models.arrays import Floats
from models.losses import Squared
from models.rows import Rows

PICTURES = {"input": "vs input", "fitted": "vs fit", "distribution": "Distribution", "leverage": "Leverage"}
CAPTIONS = {
    "all": "A good fit leaves a level band with no pattern. A point of high leverage pulls the fit toward itself.",
    "input": "A good fit leaves a level band with no pattern.",
    "fitted": "A fan shape means that the noise is uneven.",
    "distribution": "The curve is the noise that this error function suits best.",
    "leverage": "Right of the dots, a point has over twice the average pull on its own fit.",
}


def draw(context: Context, size: Size) -> Panel:
    model = shown_fit(context)
    shown, choice = pictures(context, size, "residuals", PICTURES, together="All four")
    drawn = {role: rows for role, rows in drawn_rows(context).items() if role in ("test", "train")}
    misses = {role: without_round_off(rows.y - model.predict(rows.x), model.rows.y) for role, rows in drawn.items()}
    left_over = without_round_off(model.residuals, model.rows.y)
    kept = context.train.places_of(drawn["train"])
    misses["train"] = left_over[kept]
    # A wild fit's test residuals may leave the plot; the training ones never do.
    bound = 2 * np.ptp(model.rows.y)
    sizes = np.abs(np.append(np.nan_to_num(misses["test"]).clip(-bound, bound), left_over))
    look, reach = context.look, steady([0, sizes.max()])[1]
    yaxis = look.axis("residual", -reach, reach, zeroline=True, zerolinecolor=look.ink, zerolinewidth=look.px(1.5))

    def scatter(place: Callable[[Rows], Floats], named: bool) -> list[Json]:
        return [look.points(role, place(drawn[role]), misses[role], 8, named) for role in ("test", "train")]

    tiles = {
        "input": lambda: over_input(
            Frame.of(context), scatter(lambda rows: context.slice.place_of(rows.x), True), yaxis
        ),
        "fitted": lambda: Tile(
            scatter(lambda rows: model.predict(rows.x), len(shown) == 1),
            look.axis("fitted value", *steady(model.fitted, 0.1)),
            yaxis,
        ),
        "distribution": lambda: _distribution(context, left_over),
        "leverage": lambda: _leverage(context, kept, misses["train"], yaxis),
    }
    return Panel(
        *tiled(look, size, [tiles[name]() for name in shown]),
        f"The training residuals run from {figure_text(left_over.min())} to {figure_text(left_over.max())}.",
        caption=CAPTIONS[choice.value] if left_over.any() else "The fit hits every training point exactly.",
        choices=[choice],
    )


def _distribution(context: Context, residuals: Floats) -> Tile:
    look, (heights, edges) = context.look, histogram(residuals)
    bars = look.line("bins", *boxes(edges[:-1], edges[1:], 0, heights), look.train, 1)
    noise, span = Noise.likeliest(nearest_noise(context.recipe.loss), context.shown), steady(edges, 0.15)
    places = np.union1d(np.linspace(*span, 100), 0) if noise.scale else np.empty(0)
    density = noise.density(places) if noise.scale else places
    curve = look.line("density", places, density, look.cv, 2.2, noise.kind.capitalize() if noise.scale else "")
    yaxis = look.axis("density", 0, steady(np.concatenate([heights, density, [0]]))[1])
    return Tile([filled(bars, faded(look.train, 0.3)), curve], look.axis("training residual", *span), yaxis)


def _leverage(context: Context, kept: np.ndarray, residuals: Floats, yaxis: Json) -> Tile:
    look, leverage = context.look, context.inference.leverage
    high = 2 * float(leverage.mean())
    title = "leverage" if isinstance(context.recipe.loss, Squared) else "least-squares leverage"
    right = 1.05 if high > 0.3 else min(1.05, steady([0, high, leverage.max()], 0.1)[1])
    traces = [look.points("train", leverage[kept], residuals, 8, named=False)]
    traces.append(
        look.line("high", [high, high], yaxis["range"], look.muted, 1.5, "2 × average" * (high < right), "dot")
    )
    return Tile(traces, look.axis(title, 0, right), yaxis)


VIEW = View(
    "residuals",
    "Residuals",
    "What does the fit miss?",
    draw,
    {
        "data": {"source": {"kind": "sample", "count": 60, "spacing": "random"}},
        "recipe": {"basis": {"kind": "polynomial", "degree": 1}},
    },
)
