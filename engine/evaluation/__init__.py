"""How well runs do on a gold set."""
