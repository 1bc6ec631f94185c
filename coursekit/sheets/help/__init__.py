"""Writes the file that gives a sheet its instant help. `evalkit.selfcheck` reads it."""
