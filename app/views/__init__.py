"""The dashboard's pages, one a file, and the widgets that they share. Pages lay things out and compute nothing."""
