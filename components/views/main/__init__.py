"""The main plot: the points and the fit."""
