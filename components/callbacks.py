"""Dash callbacks: every discrete change is asked for through a store, and answered in a hidden element."""

from typing import Any

from dash import Dash, Input, Output, dcc, html
from dash.development.base_component import Component
from dash.exceptions import PreventUpdate
from flask import request

LANES = ("fit", "panels", "controls", "action")


def mailboxes() -> Component:
    """The browser watches the elements itself: a callback to pass each reply on would cost half as much again."""
    requests, replies = (
        [dcc.Store(f"{lane}-request") for lane in LANES],
        [html.Data(id=f"{lane}-reply") for lane in LANES],
    )
    return html.Div([*requests, *replies], id="mailboxes", hidden=True)


def register(app: Dash) -> None:
    for lane in LANES:
        asked = Input(f"{lane}-request", "data")
        app.callback(Output(f"{lane}-reply", "value"), asked, prevent_initial_call=True)(_reply)


def _reply(asked: Any) -> str:
    """[ticket, reply]. Bodies travel as text, which Dash passes on without walking through them."""
    from components.server.quick import quick_reply  # loaded on first use; see page.py

    if not (isinstance(asked, dict) and isinstance(asked.get("body"), str) and type(asked.get("ticket")) is int):
        raise PreventUpdate
    return f"[{asked['ticket']},{quick_reply(asked['body'], request.remote_addr or '').decode()}]"
