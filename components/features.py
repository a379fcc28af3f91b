"""The larger features, in the order of their buttons in the header."""

from components.lessons import feature as lessons
from components.sharing import feature as sharing
from components.uploads import feature as uploads

FEATURES = (uploads.FEATURE, lessons.FEATURE, sharing.FEATURE)
