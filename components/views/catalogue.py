"""The views that a side panel can show, in the order of its menu. A new one is a file and a line here."""

from components.views import (
    bias_variance,
    cross_validation,
    error,
    feature_space,
    geometry,
    likelihood,
    path,
    residuals,
    subsets,
    summands,
    weights,
)
from components.views.matrices import view as matrices

VIEWS = {
    view.name: view
    for view in (
        error.VIEW,
        path.VIEW,
        summands.VIEW,
        weights.VIEW,
        residuals.VIEW,
        geometry.VIEW,
        likelihood.VIEW,
        matrices.VIEW,
        feature_space.VIEW,
        bias_variance.VIEW,
        cross_validation.VIEW,
        subsets.VIEW,
    )
}
