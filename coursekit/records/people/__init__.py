"""Who is who: one table of people for a sheet, and for the semester."""
