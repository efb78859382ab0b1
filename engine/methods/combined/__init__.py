"""Methods that combine the votes of other runs."""
