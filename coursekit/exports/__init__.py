"""From results to what people read: grades, gradebook, feedback, report and summary."""
