"""Whether a settled page says what `models` says of its scene."""

import re

import numpy as np
import orjson
import pytest

from components.answer import answer, encoded
from components.context import Context
from components.request import Request

# Where each drawn point of a trace lies, read back from the SVG into the axes' units.
DRAWN = """(plot, uid) => {
  const { width, height } = plot.querySelector('.nsewdrag');
  const [[left, right], [bottom, top]] = [plot.layout.xaxis.range, plot.layout.yaxis.range];
  const marks = [...plot.querySelectorAll(`.trace${uid} :is(.point, .js-line)`)];
  const text = marks.map(each => each.getAttribute('transform') ?? each.getAttribute('d')).join(' ');
  return [...text.matchAll(/(-?[\\d.]+),\\s?(-?[\\d.]+)/g)].map(([, x, y]) =>
    [left + x / width.baseVal.value * (right - left), top + y / height.baseVal.value * (bottom - top)]);
}"""


def assert_agrees(app):
    assert not re.search(r"NaN|\bnan\b|\binf\b|undefined(?! or)|fault of the", app.page.inner_text("#workspace"))
    request = Request.model_validate(app.request("panels"))
    context = Context(request)
    _assert_panels_agree(app, context.scene, orjson.loads(encoded(answer(context))))
    if context.no_fit:
        assert context.no_fit in app.text("#verdict")
        return
    model, train = context.shown, context.train
    rmse = np.sqrt(np.mean(model.residuals**2))
    assert app.score("train RMSE") == pytest.approx(rmse, rel=6e-3, abs=1e-9)
    assert app.score("train MAE") == pytest.approx(np.abs(model.residuals).mean(), rel=6e-3, abs=1e-9)
    if context.dataset.is_curve and not context.display.window and context.slice.along.column.kind == "number":
        _assert_drawing_agrees(app, model, train)


def _assert_drawing_agrees(app, model, train):
    points, curve = (np.array(app.page.eval_on_selector("#fit-plot", DRAWN, uid)) for uid in ("train", "fit"))
    layout = app.page.eval_on_selector("#fit-plot", "plot => plot.layout")
    across, (bottom, top) = np.ptp(layout["xaxis"]["range"]) / 300, layout["yaxis"]["range"]
    if len(train) <= 1000:
        np.testing.assert_allclose(points[:, 0], train.x[:, 0], atol=across)
        np.testing.assert_allclose(points[:, 1], train.y, atol=(top - bottom) / 300)
    x, y = curve[(curve[:, 1] > bottom) & (curve[:, 1] < top)].T if len(curve) else np.empty((2, 0))
    nearby = np.array([model.predict(x[:, None] + shift) for shift in (-across, 0, across)])
    slack = (top - bottom) / 100
    on_curve = (nearby.min(axis=0) - slack <= y) & (y <= nearby.max(axis=0) + slack)
    at_a_point = np.abs(x[:, None] - train.x[:100, 0]).min(axis=1) < across  # a wild curve is exact only there
    assert (on_curve | at_a_point).all()


def _assert_panels_agree(app, scene, reply):
    for card, panel in zip(app.page.locator("#side .panel").all(), (reply["panel0"], reply["panel1"]), strict=True):
        if panel is None:
            continue
        assert card.get_attribute("data-view") == panel["name"]
        assert card.locator(".refusal").text_content() == panel.get("refusal", "")
        if "plot" in panel:
            shown = card.locator(".plot").evaluate("plot => plot.data.map(trace => trace.y ?? null)")
            for drawn, trace in zip(shown, panel["plot"]["traces"], strict=True):
                if trace["type"] == "scatter":
                    where = f"{panel['name']}, trace {trace['uid']}, in {scene.model_dump_json()}"
                    np.testing.assert_allclose(
                        np.array(drawn, float), np.array(trace["y"], float), 1e-6, 1e-9, True, where
                    )
