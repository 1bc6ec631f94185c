"""The question bank, in Moodle XML."""
