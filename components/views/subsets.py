"""Which terms are in at each size, for forward, backward and best-subset selection side by side."""

import numpy as np

from components.context import Context
from components.request import Size
from components.views.common import revealed_fit, sentences, shortened, texts
from components.views.lettering import LETTER
from components.views.look import Json, Look, faded, figure_text, plain
from components.views.panel import AxisHandle, Button, Edits, Panel, View
from components.views.tiles import boxes, filled, is_roomy, room, steady
from models.analysis.choosing import METHOD_NAMES, best_index, judged
from models.analysis.subsets import F_TEST_CAVEAT, Comparison, Method, compare_subsets
from models.errors import Refusal
from models.searches.selection import Forward, Selecting

PATH = "recipe.search.size"
NAMES = {"forward": "forward", "backward": "backward", "best_subset": "best subset"}
TOP, BOTTOM, ROW, CELL = 40, 38, 13, 22
ERROR_SHARE = 0.26  # of the height, where there is room for the errors


def draw(context: Context, size: Size) -> Panel:
    revealed_fit(context)
    look, search = context.look, context.recipe.search
    comparison = compare_subsets(context.recipe, context.train)
    if len(comparison.methods[0].rss) < 2:
        raise Refusal("There is nothing to choose from: no term varies over these points. Add terms, or points.")
    selecting = search if isinstance(search, Selecting) else Forward()
    turn_on: Edits = [] if selecting is search else [("recipe.search", selecting.model_dump())]
    method = next(each for each in comparison.methods if each.kind == selecting.kind)
    largest = min(len(method.rss) - 1, selecting.hints("size")["high"])
    current, roomy = min(selecting.size, largest), is_roomy(look, size)
    width, height = room(look, size)
    count = int(width - 90) // CELL
    first = current // count * count  # a page at a time, so that the axis stands still under the pointer
    sizes = np.arange(first, min(first + count, largest) + 1)
    share = ERROR_SHARE if roomy else 0
    terms = _leading_terms(comparison, sizes, int((height - TOP - BOTTOM) * (1 - share)) // ROW)
    names = [shortened(comparison.labels[term], 18 if roomy else 11) for term in terms]
    traces = _cells(look, comparison, sizes, terms)
    ticks: Json = {"tickvals": list(range(len(terms))), "ticktext": [plain(name) for name in names], "showgrid": False}
    layout = look.layout(
        left=max(56 if roomy else 0, 12 + LETTER * max(map(len, names))),
        top=TOP,
        xaxis=look.axis("terms kept", first - 0.5, sizes[-1] + 0.5, dtick=1, showgrid=False, tickangle=0),
        yaxis=look.axis("", len(terms) - 0.5, -0.5, domain=[share and share + 0.04, 1], **ticks),
        shapes=[_column(look, current)] if selecting is search else [],
        annotations=[_proof(look, comparison, roomy)],
    )
    if roomy:
        top = steady([0, np.sqrt(max(each.rss[first] for each in comparison.methods) / len(context.train))], 0.3)[1]
        traces += _errors(look, comparison, sizes, method, len(context.train), top)
        layout["yaxis2"] = look.axis("train RMSE", 0, top, domain=[0, share], nticks=4)
        layout["xaxis"]["anchor"] = "y2"
    kept = ", ".join(comparison.labels[term] for term in method.members[current][:20]) or "only the constant"
    some = f"{len(terms)} of {len(comparison.labels):,} terms are shown." if len(terms) < len(comparison.labels) else ""
    return Panel(
        traces,
        layout,
        f"At size {current}, {NAMES[method.kind]} keeps {kept}.",
        caption=sentences("F-tests' p-values are optimistic after selection.", some, "Click to set the size." * roomy),
        buttons=_size_buttons(context, selecting, method, largest, turn_on),
        handle=AxisHandle(PATH, sizes.tolist(), turn_on),
    )


def _size_buttons(context: Context, search: Selecting, method: Method, largest: int, turn_on: Edits) -> list[Button]:
    """The size that held-out error picks, where it picks one, and the size that F-tests pick."""

    def keeping(size: int, label: str, why: str) -> Button:
        return Button(f"{label}: {size}", f"Keep {size}, as {why}", edits=[*turn_on, (PATH, size)])

    why = f"F-tests at 5% choose along {NAMES[method.kind]}. {F_TEST_CAVEAT}"
    by_tests = keeping(min(method.f_test_size, largest), "F-tests", why)
    sweep, choosing = context.sweep(context.recipe.edited("search", search), "size"), context.scene.choosing
    if (best := best_index(sweep, choosing)) is None:
        return [by_tests]
    judge = judged(sweep, choosing.method)[0]
    why = f"{METHOD_NAMES[judge]} chooses. Held-out points take no part in the selection."
    return [keeping(round(sweep.knob.values[best]), "Validation" if judge == "validation" else "CV", why), by_tests]


def _leading_terms(comparison: Comparison, sizes: np.ndarray, most: int) -> list[int]:
    """In the basis's own order: those that are in at the most of these sizes."""
    uses = [term for method in comparison.methods for size in sizes for term in method.members[size]]
    counts = np.bincount(np.array(uses, int), minlength=len(comparison.labels))
    return sorted(np.argsort(-counts, kind="stable")[:most].tolist())


def _cells(look: Look, comparison: Comparison, sizes: np.ndarray, terms: list[int]) -> list[Json]:
    """Each cell has a slot for each method, which is filled where that method keeps the term."""
    across, down = (each.ravel() for each in np.meshgrid(sizes, np.arange(len(terms))))
    empty = look.line("cells", *boxes(across - 0.42, across + 0.42, down - 0.4, down + 0.4), look.grid, 0)
    traces, slot = [filled(empty, faded(look.grid, 0.7))], 0.84 / len(comparison.methods)
    for index, method in enumerate(comparison.methods):
        kept = np.array([terms[row] in method.members[size] for size, row in zip(across, down, strict=True)])
        left, colour = across[kept] - 0.42 + index * slot, _colour(look, index)
        outline = boxes(left, left + slot, down[kept] - 0.4, down[kept] + 0.4)
        traces.append(filled(look.line(method.kind, *outline, colour, 0, method.kind.removesuffix("_subset")), colour))
        if doubted := [size for size in sizes if method.proven and not method.proven[size]]:
            marks = texts(look, "doubted", doubted, [-0.5] * len(doubted), ["?"] * len(doubted), colour, "top center")
            traces.append(marks)
    return traces


def _errors(
    look: Look, comparison: Comparison, sizes: np.ndarray, chosen: Method, count: int, top: float
) -> list[Json]:
    traces = []
    for index, method in enumerate(comparison.methods):
        errors, colour = np.sqrt(method.rss[sizes] / count), _colour(look, index)
        traces.append(look.line(f"error{index}", sizes, errors, colour, 5.5 - 2 * index))
    tested = [size for size in sizes if abs(size - chosen.f_test_size - 0.5) < 1 and np.isfinite(chosen.p_values[size])]
    words = [f"p = {figure_text(chosen.p_values[size], 1)}" for size in tested]
    # The last step that the F-tests take, and the first that they decline, either side of where they stop.
    places = [chosen.f_test_size + (0.4 if size == chosen.f_test_size else 0.6) for size in tested]
    sides = ["bottom left" if size == chosen.f_test_size else "bottom right" for size in tested]
    traces.append(texts(look, "p-values", places, [top] * len(tested), words, look.ink, "") | {"textposition": sides})
    return [each | {"yaxis": "y2"} for each in traces]


def _colour(look: Look, method: int) -> str:
    """From faint to strong, since the hues belong to the terms."""
    return (faded(look.train, 0.45), look.train, look.ink)[method]


def _column(look: Look, size: int) -> Json:
    return look.rule(size, look.accent) | {"type": "rect", "x0": size - 0.5, "x1": size + 0.5, "layer": "above"}


def _proof(look: Look, comparison: Comparison, roomy: bool) -> Json:
    best, total = comparison.methods[-1], 2 ** len(comparison.labels)
    if best.proven is None or best.never_tried is None:
        text = f"{len(comparison.labels):,} terms are too many for best subset."
    elif not all(best.proven):
        text = "Sizes marked ?: best found, not proven."
    elif not best.never_tried:
        text = f"Best subset tried all {total:,} subsets."
    else:
        counts = [f"{each:,}" if each < 1e7 or roomy else figure_text(each, 4) for each in (best.never_tried, total)]
        text = f"Best subset never tried {counts[0]} of {counts[1]} subsets."
    return look.label(text, 1, 1, xref="paper", yref="paper", xanchor="right", yanchor="bottom", yshift=look.px(22))


VIEW = View(
    "subsets",
    "Subsets",
    "Which terms are kept?",
    draw,
    {
        "data": {"source": {"kind": "many_inputs", "correlation": 0.8, "seed": 6}},
        "recipe": {"basis": {"kind": "linear"}, "search": {"kind": "best_subset"}},
    },
)
