"""Documents to prose. Libraries do the parsing, in processes of their own; this package picks out the prose."""
