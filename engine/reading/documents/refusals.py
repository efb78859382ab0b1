"""Why a document is not read. A reason does not name the file, so that it can stand beside the name in a list."""

DAMAGED = "It is cut off, damaged or misnamed. Copy or export it again."
LOCKED = "It is encrypted with a password or copy protection. Save a copy without that."
SCANNED = "It has no text, only pictures, as a scan does. Give it a text layer with an OCR program."


class RefusalError(Exception):
    """Its message is the reason."""
