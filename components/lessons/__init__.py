"""Lessons, the challenge and a lecturer's own deck. The browser plays each as a list of slides."""
