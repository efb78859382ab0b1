"""Reading term lists from tables, outlines and vocabularies, and matching one version with the next."""
