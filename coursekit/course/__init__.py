"""The course folder: its settings, its contents, and how a release updates it."""
