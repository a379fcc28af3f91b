"""A fit as a short stand-alone Python script."""
