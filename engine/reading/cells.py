"""What a cell holds, where that tells something of its column or row."""

import re
from collections.abc import Collection

KINDS = ("concept", "entity")
YES = {"true", "yes", "1", "1.0"}
NO = {"false", "no", "0", "0.0"}
BULLET = re.compile(r"(?:[-*•]|\d+[.)]|\d+(?:\.\d+)+\.?)\s+")
_NUMBER = re.compile(r"[-+]?(?:\d+(?:[.,]\d*)?|[.,]\d+)(?:[eE][-+]?\d+)?")
_CODE = re.compile(r"(?=\S*\d)\S+|https?://\S+|[\W\d]+")


def number(cell: str) -> float | None:
    """The number in a cell, written with a decimal point or a decimal comma. None if it holds anything else."""
    return float(cell.replace(",", ".")) if _NUMBER.fullmatch(cell) else None


def is_label(cell: str) -> bool:
    """Whether a cell holds a number, a yes or a no."""
    return cell.lower() in YES or cell.lower() in NO or number(cell) is not None


def is_code(cell: str) -> bool:
    """Whether a cell looks like an id, a number, a date or a link. So do some terms, such as "IL-2"."""
    return bool(_CODE.fullmatch(cell))


def are_codes(cells: Collection[str]) -> bool:
    return len(cells) > 1 and all(map(is_code, cells))
