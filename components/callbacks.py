"""Dash callbacks: every discrete change is asked for and answered through hidden elements."""

from typing import Any

from dash import Dash, Input, Output, html
from dash.development.base_component import Component
from dash.exceptions import PreventUpdate
from flask import request

LANES = ("fit", "controls", "action")


def mailboxes() -> Component:
    """The browser watches the elements itself: a callback to pass each reply on would cost half as much again."""
    boxes = [html.Data(id=f"{lane}-{end}", className=end) for lane in LANES for end in ("request", "reply")]
    return html.Div(boxes, id="mailboxes", hidden=True)


def register(app: Dash) -> None:
    for lane in LANES:
        asked = Input(f"{lane}-request", "value")
        app.callback(Output(f"{lane}-reply", "value"), asked, prevent_initial_call=True)(_reply)


def _reply(asked: Any) -> str:
    """Both ways it is a ticket, a space and a body: text, which Dash passes on without walking through it."""
    from components.server.quick import quick_lines  # loaded on first use; see page.py

    if not isinstance(asked, str):
        raise PreventUpdate
    ticket, _, body = asked.partition(" ")
    *_, reply = quick_lines(body, request.remote_addr or "")
    return f"{ticket[:20]} {reply.decode()}"
