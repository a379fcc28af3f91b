from components.feature import Feature

FEATURE = Feature()
