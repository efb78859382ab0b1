"""The Present page, with its form for saving a comparison."""
