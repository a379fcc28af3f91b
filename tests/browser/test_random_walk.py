"""A seeded walk through whatever the page offers, often without waiting for it to catch up."""

import os
import random

from tests.browser.agreement import assert_agrees

STEPS = 500
CHECK_EVERY = 20
SLOW_DATA = ("Mauna Loa", "Diabetes", "penguins", "Engel")  # their long jobs would only make the walk wait

# Uses one of the matching controls as its kind is used, whether or not its gallery or fold is open.
USE = """([selector, which, amount, skipped]) => {
  const all = [...document.querySelectorAll(selector)].filter(each => !skipped.some(s => each.textContent.includes(s)));
  const control = all[Math.floor(which * all.length)];
  if (!control) return;
  if (control.matches('button, [type=checkbox]')) return control.click();
  const offered = control.querySelectorAll('option:enabled');
  if (offered.length) offered[Math.floor(amount * offered.length)].selected = true;
  else control.value = Math.floor(amount * (/count|steps|useless/.test(control.id) ? 16 : Number(control.max) + 1));
  for (const type of ['input', 'change']) control.dispatchEvent(new Event(type, {bubbles: true}));
}"""
CONTROLS = (
    "#basis-section .tile",
    "#data-section .tile[data-action]",
    "#search-section .tile",
    "#sidebar [data-edits]:not(.tile), #sidebar [data-command=reseed]",
    "#sidebar [type=range]",
    "#sidebar [type=range]",
    "#sidebar :is(select, [type=checkbox])",
    "#tools-section button, #player [data-command=step]",
    "#side select",
    "#side button, #fit-card select",
    "#undo, #redo, #reset, #theme, [data-command=clear]",
)


def test_five_hundred_actions_end_with_every_panel_agreeing(app):
    chance = random.Random(int(os.environ.get("WALK_SEED", 1)))
    mouse = app.page.mouse
    app.page.set_default_timeout(240_000)  # the walk may stop on a search that is repeated in every fold and resample
    for step in range(1, STEPS + 1):
        if chance.random() < 0.7:
            app.page.evaluate(USE, [chance.choice(CONTROLS), chance.random(), chance.random(), SLOW_DATA])
        elif box := app.page.locator(chance.choice(["#fit-plot"] * 3 + ["#size-plot", "#path-plot"])).bounding_box():
            here, there = (
                (
                    box["x"] + chance.uniform(0.2, 0.9) * box["width"],
                    box["y"] + chance.uniform(0.2, 0.8) * box["height"],
                )
                for _ in range(2)
            )
            button = chance.choice(["left"] * 4 + ["right"])
            mouse.move(*here)
            mouse.down(button=button)
            mouse.move(*chance.choice([here, there]))
            mouse.up(button=button)
        if step % CHECK_EVERY == 0:
            app.settle()
            notice = app.text("#notice")
            assert "refused" not in notice and "fault" not in notice, notice
            assert_agrees(app)
