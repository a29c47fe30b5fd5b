"""Loop nests that read what they wrote, proved by following each read to its last write."""
