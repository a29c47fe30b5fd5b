"""Validating what the RUN lines of a lit suite do, without running the suite."""
