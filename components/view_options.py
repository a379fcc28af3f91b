"""What the user has chosen inside the side panels. A view offers the choices that make sense now."""

from models.analysis.knobs import KnobName
from models.part import Part


class ViewOptions(Part):
    knob: KnobName = "size"
