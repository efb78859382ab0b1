"""How well graders and runs do on a pair set."""
