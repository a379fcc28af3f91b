"""Statistics and data. Nothing here knows of the page."""
