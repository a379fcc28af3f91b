"""The bases, in the order that the page offers them. A new one is a file here and a line below."""

from models.bases.dictionary import Dictionary
from models.bases.gaussians import Gaussians, Radial
from models.bases.hidden_layer import HiddenLayer
from models.bases.linear import Constant, Linear
from models.bases.mars import Mars
from models.bases.polynomial import Polynomial
from models.bases.sigmoids import Sigmoids
from models.bases.sines import Sines
from models.bases.smoothing_spline import SmoothingSpline
from models.bases.splines import NaturalSpline, Spline
from models.bases.steps import Steps
from models.bases.wavelets import Wavelets

AnyBasis = (
    Constant
    | Linear
    | Polynomial
    | Gaussians
    | Sigmoids
    | Sines
    | Wavelets
    | Steps
    | Spline
    | NaturalSpline
    | SmoothingSpline
    | Radial
    | HiddenLayer
    | Mars
    | Dictionary
)
