"""Getting data in and out. The dialogs are built by assets/uploads/, and only while they are open."""

from dash import html

from components.controls.widgets import marks
from components.feature import Feature
from components.uploads.columns import choose_columns, list_columns
from components.uploads.points import cell_value, page_of_points, points_as_csv
from components.uploads.reading import read_file
from models.data.reader.limits import MAX_BYTES

FEATURE = Feature(
    parts=[html.Div("Drop a table to fit it", id="drop-zone", hidden=True, **marks(max_bytes=MAX_BYTES))],
    actions=[read_file, list_columns, choose_columns, page_of_points, cell_value, points_as_csv],
)
