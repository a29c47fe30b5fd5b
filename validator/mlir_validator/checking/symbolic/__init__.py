"""Running a program once, at symbolic sizes and indices."""
