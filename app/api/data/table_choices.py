"""What a caller says of a table's header and columns, in any of the forms that `Workspace`'s calls take."""

from collections.abc import Mapping

from kindof.app.api.base import Names, as_list
from kindof.engine.reading.roles import Choices, Schema

Columns = Names | Mapping[str, Names]  # {"term": "Label"}, or texts such as "term=Label"
# An import of several files can say something different of each part, such as "validation" or "test".
ColumnsByPart = Columns | Mapping[str, Columns]
HeaderByPart = int | Mapping[str, int | None] | None
NamesByPart = Names | Mapping[str, Names]

CANDIDATES = "candidates"
_PARTS = {"train", "validation", "test", "split", CANDIDATES}


def column_texts(columns: ColumnsByPart) -> list[str]:
    """Each column as ROLE=HEADING, or as it was given."""
    if not isinstance(columns, Mapping):
        return as_list(columns)
    return [f"{role}={name}" for role, names in columns.items() for name in column_texts(names)]


def of_table(schema: Schema, columns: Columns, header: int | None) -> Choices:
    return Choices.of(schema, column_texts(columns), header)


def of_part(part: str, schema: Schema, columns: ColumnsByPart, header: HeaderByPart, true: NamesByPart = ()) -> Choices:
    """What is not given by part holds for every split, but not for the candidates, which are another kind of table."""
    is_split = part != CANDIDATES
    if isinstance(columns, Mapping) and set(columns) <= _PARTS:
        columns = columns.get(part, ())
    elif not is_split:
        columns = ()
    if isinstance(header, Mapping):
        header = header.get(part)
    elif not is_split:
        header = None
    verdicts = true.get(part, ()) if isinstance(true, Mapping) else true
    return Choices.of(schema, column_texts(columns), header, as_list(verdicts))
