"""The user's own data: reading a file, choosing its columns, and the table of the points."""
