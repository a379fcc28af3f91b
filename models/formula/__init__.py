"""The small language in which users type terms and the product prints its equations."""
