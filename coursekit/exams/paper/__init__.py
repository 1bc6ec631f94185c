"""The written exam: its pages as one document, which is then set as a PDF or as a Word file."""
