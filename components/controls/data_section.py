"""The Data section: which source, its settings, and how its rows are split."""

from functools import cache

from dash import html
from dash.development.base_component import Component

from components.context import Context
from components.controls.parts import gallery, parameters
from components.controls.pictures import picture_style, source_picture
from components.controls.widgets import button, control, fold, marks
from models.data.bundled import BUNDLED
from models.data.dataset import AnySource
from models.data.generators import CURVES, Generator, ManyInputs, Sample, TwoOutputs
from models.data.reader.cells import shown
from models.data.tables import Blank, BundledSet, File
from models.errors import Refusal

LONGEST_TITLE = 32
UPLOAD_HELP = "Fit your own CSV, text or Excel file. You can also drop it on the page, or paste cells."


def data_section(context: Context) -> list[Component]:
    data = context.scene.data
    source, (title, about) = data.source, described(data.source)
    own, own_folded = parameters(context, "data.source", without={"seed"})
    has_own_split = isinstance(source, Generator | Blank) or data.split_column is not None
    idle = {"test_share"} if has_own_split else set()
    split, split_folded = parameters(context, "data.split", without={"seed", "limit", *idle})
    limit = control(data.split, "data.split", "limit")
    toggles = [control(context.display, "display", "test_points")]
    if isinstance(source, Generator):
        toggles.append(control(context.display, "display", "truth"))
    buttons = [control(source, "data.source", "seed")] if isinstance(source, Generator) else []
    if not has_own_split or data.split.validation_share:
        deal = button("Split again", "Deal the rows out again.", "shuffle", command="reseed", field="data.split.seed")
        (split_folded if buttons else buttons).append(deal)
    table = button("Table", "Edit the points, or download them.", "table", command="points")
    table_buttons = [_columns_button(source), table] if isinstance(source, File | BundledSet) else []
    if not table_buttons:
        buttons.append(table)
    buttons.append(button("Clear", "Remove every point, and click in your own.", "eraser", command="clear"))
    picture = "" if isinstance(source, File) else source_picture(_as_offered(source))
    upload = button("Upload", UPLOAD_HELP, "upload", "btn-soft", name="upload", command="upload")
    return [
        html.Div([gallery("data", title, about, picture, _tiles()), upload], className="source-row"),
        *[html.Div(table_buttons, className="control-row")] * bool(table_buttons),
        *_notes(context, about if isinstance(source, BundledSet) else ""),
        *own,
        *split,
        *[limit] * (data.split.limit is not None),
        html.Div(toggles, className="control-row"),
        html.Div(buttons, className="control-row"),
        *fold("More", [*own_folded, *split_folded, *[limit] * (data.split.limit is None)], "data"),
    ]


def described(source: AnySource) -> tuple[str, str]:
    """A title, and a line about the source."""
    if isinstance(source, Sample):
        title, shape, _ = CURVES[source.curve]
        return title, f"{shape}, with noise."
    if isinstance(source, BundledSet):
        bundled = BUNDLED[source.name]
        return bundled.title, f"{bundled.description} {bundled.credit}"
    if isinstance(source, File):
        return shown(source.name, LONGEST_TITLE), f"Your own data: {source.name}"
    return source.title, source.about


def _columns_button(source: AnySource) -> Component:
    about = "Pick the inputs, the targets and the test rows"
    about += ", and see how the file was read." if isinstance(source, File) else "."
    return button("Columns", about, "layout-three-columns", name="columns", command="columns")


def _notes(context: Context, about: str) -> list[Component]:
    try:
        gaps = context.dataset.incomplete
    except Refusal:
        gaps = 0
    notes = [about, f"Rows left out for a gap in a chosen column: {gaps:,}." if gaps else ""]
    return [html.P(note, className="note") for note in notes if note]


def _as_offered(source: AnySource) -> AnySource:
    if isinstance(source, Sample):
        return Sample(curve=source.curve)
    return source if isinstance(source, BundledSet) else type(source)()  # type: ignore[call-arg]


@cache
def _tiles() -> list[Component]:
    made_up = [*(Sample.model_validate({"curve": curve}) for curve in CURVES), ManyInputs(), TwoOutputs()]
    groups: dict[str, list] = {"With a known truth": made_up, "Real": [BundledSet(name=name) for name in BUNDLED]}
    tiles: list[Component] = []
    for heading, sources in groups.items():
        tiles.append(html.H3(heading))
        for source in sources:
            title, about = described(source)
            does = marks(help=about, action="load_source", arguments={"source": source.model_dump()})
            style = picture_style(source_picture(source))
            tiles.append(html.Button(title, className="tile pictured", style=style, **does))
    own = [
        ("Upload a file", UPLOAD_HELP, "upload", "upload"),
        ("Paste cells", "Paste or type a table.", "clipboard", "paste"),
    ]
    tiles.append(html.H3("Your own"))
    for title, about, icon, command in own:
        tiles.append(button(title, about, icon, "tile", command=command))
    return tiles
