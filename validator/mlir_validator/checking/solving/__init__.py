"""Finding values that make a formula true, by Z3 or by trying, within a budget."""
