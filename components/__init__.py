"""The page. It holds no statistics: every number comes from `models`."""
