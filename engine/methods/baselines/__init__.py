"""Simple and published methods to compare the main ones with."""
