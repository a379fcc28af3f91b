"""The Lessons menu, the Present button, the card that a step is shown in, and their actions."""

from dash import html
from dash.development.base_component import Component

from components.context import Context
from components.controls.widgets import button, fold
from components.feature import Feature
from components.lessons import challenge, deck_file
from components.lessons.slides import playable
from components.lessons.steps import LESSONS, lesson
from components.views.look import Json
from models.errors import Refusal


def open_lesson(context: Context, name: str) -> Json:
    if name == "challenge":
        return playable(challenge.TITLE, challenge.slides())
    if name not in LESSONS:
        raise Refusal(f"There is no lesson called “{name[:40]}”. There are: {', '.join(LESSONS)}, challenge.")
    return playable(lesson(name).name, lesson(name).slides())


def open_deck(context: Context, text: str) -> Json:
    deck = deck_file.deck_from(text)
    return playable(deck.name or "My deck", deck.slides()) | {"deck": deck.model_dump()}


def _menu() -> list[Component]:
    entries = [(name, lesson(name).name, lesson(name).summary) for name in LESSONS]
    entries.append(("challenge", challenge.TITLE, "Fit a mystery curve, and be scored on hidden points."))
    buttons = [button(title, about, command="lesson", lesson=name) for name, title, about in entries]
    rules = {
        "empty": deck_file.Deck(format=deck_file.FORMAT, version=deck_file.VERSION, scenes=()).model_dump(),
        "bytes": deck_file.MAX_BYTES,
        "tooLarge": deck_file.TOO_LARGE,
        "scenes": deck_file.MAX_SCENES,
        "title": deck_file.MAX_TITLE,
        "caption": deck_file.MAX_CAPTION,
    }
    about = "Collect your own scenes, with captions, and play or save them."
    buttons.append(button("My deck", about, name="my-deck", command="deck", rules=rules))
    buttons.append(button("Keyboard shortcuts", "List the keys (?).", command="shortcuts"))
    return fold("Lessons", buttons, "lessons", "menu")


_present = button("Present", "Full screen, with large type (P).", "easel", name="present", command="present")
# The script builds the rest of the card, so that it costs Dash nothing.
_card = html.Section(html.Div(id="lesson-text"), id="lesson", className="card")

FEATURE = Feature([*_menu(), _present], [_card], [open_lesson, open_deck, challenge.score_challenge])
