"""Not a dialect: what the ops of several dialects have in common."""
