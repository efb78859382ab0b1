"""From a stored run to a ranked list."""
