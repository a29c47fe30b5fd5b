"""Going over a finished proof again: a second solver's opinion, and files for anyone else's."""
