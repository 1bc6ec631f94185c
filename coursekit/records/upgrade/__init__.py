"""Converts a results folder of format 1 or 3, once, when it is first opened."""
