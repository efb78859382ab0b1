"""The stated limits on what users give. Each is well above real use, and docs/data.md lists them."""

UPLOAD_MEGABYTES = 4000  # an upload is held in the server's memory
ASKED_TERMS = 10_000  # in one query, or on the List page
