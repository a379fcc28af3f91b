"""The frame of the page. Its sections of controls and its plots are filled in as replies arrive."""

import dash_bootstrap_components as dbc
from dash import html
from dash.development.base_component import Component

from components.callbacks import mailboxes
from components.controls.widgets import button, marks
from components.features import FEATURES
from components.scene import Scene
from components.views.catalogue import VIEWS
from models.data.dataset import MAX_EDITS

HEADINGS = {"data": "Data", "basis": "Basis", "loss": "Error", "penalty": "Penalty", "search": "Selection"}
PLOT_IDS = ("size-plot", "path-plot")
HINT = "Click to add a point, or drag one."
GESTURES = "Shift-click adds a test point. A right-click or a long press deletes a point. The wheel or a pinch zooms."


def layout() -> Component:
    side = html.Div([_panel(index) for index in range(len(PLOT_IDS))], id="side")
    body = html.Main([_sidebar(), _stage(), side], id="workspace")
    notice = html.Div(id="notice", role="alert", hidden=True)
    start = marks(scene=Scene().model_dump(), max_edits=MAX_EDITS)
    parts = [part for feature in FEATURES for part in feature.parts]
    return html.Div([_header(), *parts, body, notice, html.Div(id="tip", hidden=True), mailboxes()], id="page", **start)


def _header() -> Component:
    history = [
        button("", "Undo (Ctrl+Z)", "arrow-counterclockwise", name="undo", command="undo"),
        button("", "Redo (Ctrl+Shift+Z)", "arrow-clockwise", name="redo", command="redo"),
        button("Reset", "Go back to the first scene. This can be undone.", name="reset", command="reset"),
    ]
    theme = button("", "Switch between light and dark", "circle-half", name="theme", command="theme")
    status = html.Div([html.Span(id="status-text"), html.Progress(max="1")], id="status", role="status", hidden=True)
    stop = button("Cancel", "Stop this work.", name="cancel", command="cancel")
    groups = [html.H1("Regression Playground"), html.Div([status, stop], id="work"), html.Div(history)]
    features = [each for feature in FEATURES for each in feature.header]
    return html.Header([*groups, html.Div([*features, theme])], id="header")


def _sidebar() -> Component:
    sections = [
        html.Section([html.H2(heading), html.Div(id=f"{name}-section")], **marks(section=name))
        for name, heading in HEADINGS.items()
    ]
    return dbc.Card([html.Section(id="hand-section", **marks(section="hand")), *sections], id="sidebar")


def _stage() -> Component:
    chip = button("Tap adds: train", "Whether a tap adds a training or a test point.", name="role", command="role")
    bar = [
        html.P([HINT, html.I(className="bi bi-info-circle ms-1")], id="hint", tabIndex=0, **marks(help=GESTURES)),
        chip,
        html.Div(className="choices"),
        html.Div(id="tools-section"),
    ]
    player = [
        button("", "One step back", "skip-start-fill", command="step", by=-1),
        button("", "Play or pause the search", "play-fill", name="play", command="play"),
        button("", "One step on", "skip-end-fill", command="step", by=1),
        html.Span(id="stage-note"),
    ]
    text = [
        html.Div(id="equation", tabIndex=0, role="group", **{"aria-label": "Equation"}),  # type: ignore[arg-type]
        html.Div(id="scores"),
        html.P(id="verdict"),
    ]
    plot = [html.Div(bar, className="bar"), _canvas("fit-plot"), html.Div(id="strip", hidden=True), _caption()]
    fit = dbc.Card([*plot, html.Div(player, id="player", hidden=True)], id="fit-card", class_name="plot-card")
    return html.Div([fit, dbc.Card(text, id="readout")], id="stage")


def _panel(index: int) -> Component:
    field = f"display.panels.{index}"
    options = [{"label": view.label, "value": view.name} for view in VIEWS.values()]
    label = dbc.Label(f"View in panel {index + 1}", html_for=f"view-{index}", class_name="visually-hidden")
    about = "Pick what this panel shows."
    menu = html.Div([label, dbc.Select(options, id=f"view-{index}", size="sm")], **marks(field=field, help=about))
    enlarge = button("", "Enlarge or restore this panel", "arrows-angle-expand", command="enlarge", index=index)
    head = html.Div([html.H2(), menu, enlarge], className="bar")
    foot = html.Div([html.Div(className="choices"), _caption(), html.Div(className="buttons")], className="bar foot")
    return html.Section([head, _canvas(PLOT_IDS[index]), foot], className="card plot-card panel")


def _canvas(name: str) -> Component:
    plot = html.Div(id=name, className="plot", role="img", **{"aria-label": "Loading"})  # type: ignore[arg-type]
    return html.Div([plot, html.P(className="refusal", hidden=True)], className="canvas")


def _caption() -> Component:
    return html.P(className="caption")
