"""What a check concludes, as typed objects and as JSON."""
