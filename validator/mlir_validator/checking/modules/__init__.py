"""Comparing two modules: which functions pair up, and all else that other code can reach."""
