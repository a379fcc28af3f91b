"""The challenge: fit a mystery curve, then be scored on points that were hidden."""

from components.context import Context
from components.lessons.slides import Face, Slide
from components.scene import Display, Scene
from components.views.look import Json, figure_text
from models.analysis.challenge import result_of
from models.bases.linear import Linear
from models.data.dataset import Data
from models.data.mystery import Mystery
from models.errors import Refusal
from models.recipe import Recipe

TITLE = "Challenge"
MYSTERIES = 12
CONTROLS = ("section:basis", "section:loss", "section:penalty")
TASK = "Pick a basis and tune it. Your fit will be scored on {hidden} hidden points from the same curve."
RESULT = """**You scored {share:.0%}**: the best achievable test RMSE, divided by yours.

| Test RMSE | |
|:--|--:|
| Your fit | {yours} |
| A self-tuned smoothing spline | {automatic} |
| The true curve: only noise is left | {best} |

The curve was {family}. Tuning from here on is practice, since you have seen the test points.
"""


def slides() -> list[Slide]:
    return [_slide(Mystery(seed=seed)) for seed in range(MYSTERIES)]


def _slide(mystery: Mystery) -> Slide:
    scene = Scene(data=Data(source=mystery), recipe=Recipe(basis=Linear()), display=Display(enlarged=0))
    asked = Face(scene.model_dump(), TASK.format(hidden=mystery.test_count), CONTROLS, side=True)
    return Slide(f"Mystery curve {mystery.seed + 1}", asked, scored_by=score_challenge.__name__)


def score_challenge(context: Context) -> Json:
    mystery = context.scene.data.source
    if not isinstance(mystery, Mystery) or context.train.names != ("x",) or context.dataset.target.name != "y":
        raise Refusal("These are no longer the mystery's points. Restore the step to get them back.")
    result = result_of(context.shown, mystery)
    errors = {name: figure_text(value) for name, value in vars(result).items()}
    scene = context.scene.edited("data.source.opened", True).edited("display.truth", True)
    text = RESULT.format(share=result.share, family=mystery.family, **errors)
    return {"face": Face(scene.edited("display.test_points", True).model_dump(), text, CONTROLS, side=True)}
