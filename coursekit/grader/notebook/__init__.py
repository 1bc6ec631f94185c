"""A student's notebook: picked from the handed-in files, read, and aligned with its sheet."""
