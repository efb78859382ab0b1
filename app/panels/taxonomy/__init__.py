"""A taxonomy as plain data, for the scripts in assets/taxonomy/."""
