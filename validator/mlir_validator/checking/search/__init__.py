"""Looking for a counterexample where a bounded check would not."""
