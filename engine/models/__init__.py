"""What methods train or download. Several runs can share one model."""
