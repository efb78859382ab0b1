"""All of WordNet's noun synsets at once, straight from its data file. nltk takes ten times as long to list them."""

import re
from functools import cache
from typing import NamedTuple

from kindof.engine.lexicon import wordnet

_HYPERNYM = re.compile(r" @i? (\d{8}) n 0000")  # a pointer to a hypernym, or to the class of an instance
_QUOTED = re.compile(r'"([^"]*)"')


class NounSynset(NamedTuple):
    offset: int
    topic: int  # the number of its lexicographer file, such as 5 for animals
    names: list[str]  # with spaces for WordNet's underscores
    lex_ids: list[int]  # for each name: what tells this sense from its others in the same topic
    parent_offsets: list[int]
    definition: str
    examples: list[str]

    def sense_key(self, name: str) -> str:
        """How WordNet's counts refer to a name, given in lower case, in this sense."""
        lex_id = self.lex_ids[[own.lower() for own in self.names].index(name)]
        return f"{name.replace(' ', '_')}%1:{self.topic:02}:{lex_id:02}::"


@cache
def noun_synsets() -> list[NounSynset]:
    """In the file's order, which is nltk's too."""
    return [_parse(line) for line in wordnet.lines("data.noun")]


def _parse(line: str) -> NounSynset:
    columns, _, gloss = line.partition("|")
    offset, topic, _, name_count, *fields = columns.split()
    lemmas = fields[: 2 * int(name_count, 16)]  # each name is followed by its lex id
    return NounSynset(
        offset=int(offset),
        topic=int(topic),
        names=[name.replace("_", " ") for name in lemmas[::2]],
        lex_ids=[int(lex_id, 16) for lex_id in lemmas[1::2]],
        parent_offsets=[int(parent) for parent in _HYPERNYM.findall(columns)],
        definition=_QUOTED.sub("", gloss).strip("; "),
        examples=_QUOTED.findall(gloss),
    )
