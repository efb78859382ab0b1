"""Artifacts, the catalog and checksums. This is the only code that knows of damage."""
