"""Reaches the verdict, in a process where students' code never runs."""
