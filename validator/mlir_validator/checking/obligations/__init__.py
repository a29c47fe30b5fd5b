"""What must hold of two functions. Every engine starts from here."""
