"""The Share and Export buttons, and their actions. The dialogs are built by assets/sharing/."""

from components.controls.widgets import button
from components.feature import Feature
from components.sharing import export_actions, share_actions

FEATURE = Feature(
    header=[
        button(
            "Share", "Get a link, a QR code or a file of this scene, or open a file.", name="share", command="share"
        ),
        button(
            "Export", "Save a figure for a slide, a sweep, the equation or a script.", name="export", command="export"
        ),
    ],
    actions=[
        share_actions.make_link,
        share_actions.open_link,
        share_actions.make_scene_file,
        share_actions.open_scene_file,
        export_actions.export_choices,
        export_actions.draw_slides,
        export_actions.zip_files,
        export_actions.write_latex,
        export_actions.write_script,
    ],
)
