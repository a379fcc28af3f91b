"""Dash callbacks: every discrete change is asked for through one store, and answered through another."""

from typing import Any

from dash import Dash, Input, Output
from dash.exceptions import PreventUpdate
from flask import request

LANES = ("fit", "panels", "controls", "action")


def register(app: Dash) -> None:
    for lane in LANES:
        asked, reply = Input(f"{lane}-request", "data"), f"{lane}-reply"
        app.callback(Output(reply, "data"), asked, prevent_initial_call=True)(_reply)
        app.clientside_callback(
            "reply => { dispatchEvent(new CustomEvent('callback-reply', {detail: reply})) }",
            Input(reply, "data"),
            prevent_initial_call=True,
        )


def _reply(asked: Any) -> dict[str, Any]:
    from components.server.quick import quick_reply  # loaded on first use; see page.py

    if not (isinstance(asked, dict) and isinstance(asked.get("body"), str) and isinstance(asked.get("ticket"), int)):
        raise PreventUpdate
    # Bodies travel as text, which Dash passes on without walking through them.
    return {"ticket": asked["ticket"], "body": quick_reply(asked["body"], request.remote_addr or "").decode()}
