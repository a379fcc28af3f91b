"""Questions asked of a recipe or a fit: sweeps, cross-validation, error bars."""
