"""The views that a side panel can show, in the order of its menu. A new one is a file and a line here."""

from components.views import error, path

VIEWS = {
    view.name: view
    for view in (
        error.VIEW,
        path.VIEW,
    )
}
