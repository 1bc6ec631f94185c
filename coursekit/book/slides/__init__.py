"""The lecture slides: a deck for each chapter, which borrows its numbers, plots and questions."""
