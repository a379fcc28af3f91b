"""Everything between a request and the function that answers it."""
