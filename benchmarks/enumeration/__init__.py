"""Checks verdicts on tiny random pairs against an oracle that enumerates every behaviour.

Only `judging` imports the validator, so the oracle cannot share a fault with it.
"""
