"""From texts to a report: compile, read and validate."""
