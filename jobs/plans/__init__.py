"""A request becomes jobs of stages. The functions that those stages call are here too."""
