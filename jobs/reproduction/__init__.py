"""The experiments of the two papers, as one grid of jobs."""
