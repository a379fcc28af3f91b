"""Links, scene files, and exported figures, equations and scripts."""
