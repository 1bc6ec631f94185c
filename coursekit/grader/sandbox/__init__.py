"""Runs students' code in confined processes. `host` asks, `guest` answers, and `wire` is what passes."""
