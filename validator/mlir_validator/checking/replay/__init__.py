"""Running both programs on one concrete input, which is what confirms every counterexample."""
