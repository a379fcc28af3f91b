"""Dash callbacks: every discrete change is asked for through one store, and answered through another."""

from dash import Dash, Input, Output

from components.server.quick import quick_reply

LANES = ("fit", "panels", "controls", "action")


def register(app: Dash) -> None:
    for lane in LANES:
        request, reply = Input(f"{lane}-request", "data"), f"{lane}-reply"
        app.callback(Output(reply, "data"), request, prevent_initial_call=True)(_reply)
        app.clientside_callback(
            "reply => { dispatchEvent(new CustomEvent('callback-reply', {detail: reply})) }",
            Input(reply, "data"),
            prevent_initial_call=True,
        )


def _reply(asked: dict) -> dict:
    # Bodies travel as text, which Dash passes on without walking through them.
    return {"ticket": asked["ticket"], "body": quick_reply(asked["body"]).decode()}
