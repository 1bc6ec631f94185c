"""A results folder: what came in, what the machine found, what people decided, and what follows from it."""
