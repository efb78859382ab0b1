"""The Taxonomy page: load a vocabulary, add the terms that it lacks, review their places, and export."""
