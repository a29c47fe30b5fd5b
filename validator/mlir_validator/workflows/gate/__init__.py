"""Validating a corpus: against a baseline (`gate`), or one compiler against another."""
