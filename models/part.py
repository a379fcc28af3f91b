"""A part is a frozen, validated description whose parameters carry what a control needs to show them."""

from typing import Any, ClassVar, Literal, Self

from pydantic import BaseModel, ConfigDict, Field

LARGEST = 1e100  # beyond this, squares and their sums overflow


class Part(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False)

    title: ClassVar[str] = ""
    about: ClassVar[str] = ""

    def value_at(self, path: str) -> Any:
        value: Any = self
        for name in path.split("."):
            value = getattr(value, name)
        return value

    def edited(self, path: str, value: Any) -> Self:
        """A validated copy with one parameter changed. `path` is dotted, as in "basis.degree"."""
        name, _, rest = path.partition(".")
        changes = {name: getattr(self, name).edited(rest, value) if rest else value}
        return type(self)(**(self.__dict__ | self.resets(name) | changes))

    @classmethod
    def resets(cls, name: str) -> dict[str, Any]:
        """The parameters that go back to their defaults when `name` changes."""
        stale = cls.hints(name).get("resets")
        return {stale: cls.model_fields[stale].default} if stale else {}

    def idle(self) -> set[str]:
        """The parameters that have no effect, given the values of the others."""
        return set()

    @classmethod
    def hints(cls, name: str) -> dict[str, Any]:
        extra = cls.model_fields[name].json_schema_extra
        return extra if isinstance(extra, dict) else {}


def parameter(
    default: Any,
    label: str,
    about: str,
    *,
    low: float | None = None,
    high: float | None = None,
    log: bool = False,
    anchor: Literal["x", "y", "lam"] | None = None,
    folded: bool = False,
    resets: str | None = None,
    options: dict[Any, str] | None = None,
    longest: int | None = None,
) -> Any:
    """Declare a parameter that gets a control.

    `anchor` ties a positive parameter's slider to the scale of the data; `folded` puts the control under "More";
    `resets` names a parameter that a change sets back to its default; `options` labels the values of a choice.
    """
    if anchor:
        low, high, log = 1 / LARGEST, LARGEST, True
    hints: dict[str, Any] = {"low": low, "high": high, "log": log, "anchor": anchor, "folded": folded}
    hints |= {"resets": resets, "options": options}
    return Field(default, title=label, description=about, ge=low, le=high, max_length=longest, json_schema_extra=hints)


def seed_parameter(about: str, label: str = "Resample") -> Any:
    """A parameter named `seed`: its control is a button that draws again."""
    return parameter(0, label, about, low=0, high=2**31)
