"""The controls, generated from the parameters that the parts declare."""
