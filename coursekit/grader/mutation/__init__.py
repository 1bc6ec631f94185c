"""Finds the ordinary mistakes that a sheet's tests let through, by making them in the model solution."""
