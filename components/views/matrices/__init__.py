"""The matrices of a fit, with the actual numbers."""
