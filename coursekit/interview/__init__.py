"""The short talk about a student's own code: which code is shown, what is asked, and what the answers are."""
