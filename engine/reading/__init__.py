"""Files to passages and rows. Nothing here knows any linguistics."""
