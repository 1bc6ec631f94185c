"""Whose is each entry? One module per system; each finds None in a layout that is not its own."""
