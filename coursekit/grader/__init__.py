"""From a student's files to a result: `notebook` reads them, `judge` decides, and `sandbox` runs the code."""
