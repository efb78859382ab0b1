"""The apostrophe by which a CSV export keeps a spreadsheet from running text, and its removal on reading.

assets/tables.js has the same rule, for the tables that the browser saves.
"""

import re

# How a text starts if a spreadsheet would run it. A minus sign is harmless before a plain number.
# Such a text with apostrophes of its own in front gets one more, or reading it back would take one of them away.
_GUARDED_START = re.compile(r"'*(?:[=+@\t\r]|-(?![0-9]+(?:\.[0-9]+)?\Z))")


def guard(text: str) -> str:
    return f"'{text}" if _GUARDED_START.match(text) else text


def unguard(text: str) -> str:
    return text.removeprefix("'") if _GUARDED_START.match(text) else text
