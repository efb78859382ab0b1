"""The class that a definition names: "tax" in "in economics, a kind of tax that falls on imports".

It is the definition's opening noun phrase, past the words that only announce a class. Each class comes with a weight
from 0 to 1, which is lower for a second reading, a vague noun, or a class that the wording only implies.
"""

import re
from typing import NamedTuple

from kindof.engine.lexicon import wordnet
from kindof.engine.text.noun_runs import (
    ARTICLES,
    FINITE,
    POSSESSIVES,
    RELATIVES,
    WORD,
    Use,
    is_adjective,
    is_gerund,
    is_mostly_noun,
    is_noun,
    is_verb,
    phrase_end,
    singular,
    use_of,
    word_at,
    word_set,
)
from kindof.engine.text.phrases import LONGEST_PHRASE

_COORDINATED = 0.9  # the weight of "person" in "a firm or person that", against 1 for "firm"
_LATER_CLAUSE = 0.6  # of a class after a semicolon, or in "that belongs to a class of"
_IMPLIED = 0.55
_VAGUE = 0.35

_BRACKETS = re.compile(r"\([^()]*\)|\[[^\[\]]*\]|[\"“”*]")
_LEAD_IN = re.compile(
    r"""\W*(?:
    (?:in|for|of|under|within|according\ to|with|as\ (?:used|applied|defined)|when\ (?:used|applied|referring)
      |also|sometimes|often|formerly|literally|short\ for|abbreviat\w+|plural|from\ the|(?:strictly|broadly|loosely))
      \b[^,;:]{0,70}[,;:](?!\ (?:and|or|which)\b)
    | (?:today|now|here|\w+ly), | (?:latin|greek|french|german)\ for\b[^,;]*[,;]
    | \d[.)] | (?:n|v|adj|noun|pl)\.
    | (?:(?:an?|the|this)\ )?(?:\w+\ ){0,2}(?:term|name|word|phrase|expression|label|acronym|abbreviation)
      \ (?:(?:that|which|is|was|we|\w+ly|often|sometimes)\ )*
      (?:(?:used|use|given|applied|coined)\ (?:(?:by|in)\ \w+\ )?)?
      (?:for|to\ (?:describe|denote|mean|refer\ to|indicate|designate)|refer(?:s|ring)\ to|describ(?:es|ing)
        |denot(?:es|ing)|meaning|to)\b
    | (?:(?:it|this|they|these)\ )?(?:is|are|means|refers?\ to|denotes|describes|describing|defined\ as|said\ of)\b
    )""",
    re.VERBOSE,
)
_BELONGS = re.compile(r"\b(?:belong(?:s|ing)? to|(?:that|which) (?:is|are)(?= an? ))")
# A definition that opens with no noun still implies a class.
_IMPLIED_CLASSES = [
    (re.compile(pattern), classes)
    for pattern, classes in [
        (r"(?:some|any)(?:one|body)\b|(?:one|those) who\b", ["person"]),
        (r"(?:what )?(?:occurs|happens|exists|arises|results) (?:when|if|where)\b", ["situation", "process"]),
        (r"(?:when|whenever|if)\b", ["situation", "condition", "event"]),
        (r"where\b", ["place", "situation"]),
        (r"measures (?!of|that|taken|to)|how (?:much|many|often|far|well|\w+ (?:an?|the|something))\b", ["measure"]),
        (r"how\b", ["way"]),
        (r"(?:states|holds|says|asserts) that\b|(?:each|every) (?!of)", ["principle", "statement"]),
        (r"to \w", ["action"]),
    ]
]

_SKIPPED = ARTICLES | word_set(
    "any some all each every either both this these those such its their his her our your one two three four five six "
    "seven eight nine ten several many various numerous few other another more most less least very just only also "
    "often sometimes still now rather quite almost so-called certain same own"
)
# Modifiers that tell no class apart.
_EMPTY_MODIFIERS = word_set(
    "important major main common particular specific special given typical total entire whole single first second "
    "third last new different similar various well-known famous key overall actual general basic simple useful "
    "possible usual principal primary leading frequent rare serious significant best great broad wide so-called "
    "novel valuable excellent relatively large small largest smallest greatest highest lowest nearest closest"
)
# "a kind of tax" names the class "tax", and no other.
_ANNOUNCING = word_set(
    "kind type sort form variety class category example instance member subtype subclass subset species genre "
    "style version variant case brand breed"
)
# With "of", the weight of what follows: a piece of rock is rock, but a group of stars is no star.
_COLLECTIVE = word_set("group family set collection range series number spectrum array pair")
# A group of these is itself one of them: arthritis, "a group of diseases", is a disease.
_GROUPED_KINDS = word_set(
    "disease disorder condition syndrome infection cancer tumor compound chemical substance molecule protein enzyme "
    "hormone drug medication mineral organism bacterium virus plant language technique method algorithm protocol"
)
_OF_WEIGHTS = {
    **dict.fromkeys(_COLLECTIVE, 0.45),
    **dict.fromkeys(word_set("amount quantity sum mass body stream flow"), 0.6),
    **dict.fromkeys(word_set("piece bit chunk lump item branch field subfield area"), 0.75),
}
_ALSO_NAMED = {"amount": "quantity", "number": "quantity", "study": "discipline", "branch": "discipline"}
_VAGUE_NOUNS = word_set(
    "thing entity term name word kind type sort form example part piece bit way one item fact aspect lot matter"
)


class ClassPhrase(NamedTuple):
    words: list[str]  # modifiers, then the head in the singular
    weight: float

    @property
    def head(self) -> str:
        return self.words[-1]


def named_classes(definition: str) -> list[ClassPhrase]:
    """The classes that a definition names or implies, the likeliest first. `definition` is without the term."""
    text = " ".join(_BRACKETS.sub(" ", definition.lower()).split()).replace(" ,", ",")
    first_clause, *later_clauses = _past_lead_ins(text).split("; ")
    classes = _classes_of_clause(first_clause)

    further = [clause for clause in map(_past_lead_ins, later_clauses[:1]) if _is_bare_phrase(clause)]
    further += _BELONGS.split(first_clause)[1:2]
    for clause in further:
        classes += _scaled(opening_classes(WORD.findall(clause), 0), _LATER_CLAUSE if classes else 1)
    return sorted(classes, key=lambda phrase: -phrase.weight)


def opening_classes(words: list[str], start: int) -> list[ClassPhrase]:
    """The classes in the noun phrase at `start`, and in those that it leads to by "of", "or" and "and"."""
    start, end = opening_phrase(words, start)
    if start == end:
        return []
    following = word_at(words, end)
    phrase = _class_phrase(words[start:end])

    if following == "of":
        return _classes_around_of(phrase, words, end + 1)

    joined = end + (following == ",")
    if word_at(words, joined) in ("or", "and") and (following != "," or word_at(words, joined) == "or"):
        return [phrase, *_scaled(opening_classes(words, joined + 1), _COORDINATED)]
    if following == "," and _is_in_list(words, joined):
        return [phrase, *_scaled(opening_classes(words, joined), _COORDINATED)]
    return [phrase]


def _classes_around_of(outer: ClassPhrase, words: list[str], inner_start: int) -> list[ClassPhrase]:
    """The classes in "a kind of tax", "a group of stars" or "the study of life", given what stands before "of"."""
    inner = opening_classes(words, inner_start)
    is_membership = outer.head == "member" and word_at(words, inner_start) == "the"  # "a member of the union"
    if inner and outer.head in _ANNOUNCING and not is_membership:
        return inner

    is_bare = word_at(words, inner_start) not in ARTICLES  # "a piece of rock", but not "a piece of the puzzle"
    if inner and is_bare and outer.head in _COLLECTIVE and (outer.head == "family" or inner[0].head in _GROUPED_KINDS):
        return [*inner, *_scaled([outer], _IMPLIED)]
    classes = [outer, *_scaled(inner, _OF_WEIGHTS.get(outer.head, 0) * is_bare)]
    if outer.head in _ALSO_NAMED:
        classes.append(ClassPhrase([_ALSO_NAMED[outer.head]], _IMPLIED))
    return classes


def opening_phrase(words: list[str], start: int) -> tuple[int, int]:
    """The span of the first noun with its modifiers, past determiners, possessors and adjectives in a list."""
    while start < len(words):
        word = words[start]
        is_partitive = word == "of" and start > 0 and (words[start - 1] in _SKIPPED or words[start - 1].isdigit())
        following = word_at(words, start + 1)
        is_count = word.isdigit() or (word in ("or", "about") and (following in _SKIPPED or following.isdigit()))
        is_ordinal = word in ("first", "second", "last") or (word.endswith("est") and not is_noun(word))
        is_ordinal |= word_at(words, start - 1) == "most"
        if is_ordinal and following == "of":  # "the largest of the planets"
            start += 2
            continue
        if word in _SKIPPED or is_partitive or is_count or use_of(word) == Use.ADVERB:
            start += 1
            continue

        end = phrase_end(words, start)
        run_end = start
        while use_of(word_at(words, run_end)) != Use.NONE:
            run_end += 1
        if end == run_end > start and word_at(words, end) in POSSESSIVES:
            start = end + 1
        elif run_end > start and _goes_on_after_adjectives(words, start, end, run_end):
            start = run_end + 1 + (word_at(words, run_end + 1) in ("and", "or", "but"))
        elif end - start > 1 and _is_verb_after_subject(words, end):  # "the distance light travels"
            return start, end - 1
        else:
            return start, end
    return start, start


def _is_verb_after_subject(words: list[str], place: int) -> bool:
    word = word_at(words, place)
    has_two_nouns = is_mostly_noun(words[place - 2]) and not is_adjective(words[place - 2])
    is_compound = wordnet.has_noun(" ".join(words[place - 2 : place]))
    return word.endswith("s") and word not in FINITE and is_verb(word[:-1]) and has_two_nouns and not is_compound


def _goes_on_after_adjectives(words: list[str], start: int, end: int, run_end: int) -> bool:
    """Whether the words up to `run_end` only describe a later noun: "a cold, dense cloud", "a solid or liquid fuel"."""
    separator = word_at(words, run_end)
    if separator not in (",", "and", "or", "but", "yet"):
        return False
    if end == start:
        return True

    next_start = run_end + 1 + (word_at(words, run_end + 1) in ("and", "or", "but"))
    next_word = word_at(words, next_start)
    if use_of(next_word) == Use.NONE and next_word not in _SKIPPED - ARTICLES - {"other"}:
        return False
    has_later_noun = phrase_end(words, next_start) - next_start > 1
    if not all(is_adjective(word) or use_of(word) == Use.ADVERB for word in words[start:run_end]):
        # "a goods or services tax" is hard to tell from "a tax or import duty", but "an x-ray, optical" is not.
        return separator == "," and end - start == 1 and has_later_noun and use_of(next_word) == Use.ADJECTIVE
    if is_adjective(next_word):
        return (
            has_later_noun or word_at(words, next_start + 1) in (",", "and", "or") or not is_mostly_noun(words[end - 1])
        )
    return has_later_noun and (use_of(next_word) == Use.ADVERB or not is_mostly_noun(words[end - 1]))


def _is_in_list(words: list[str], start: int) -> bool:
    """Whether a phrase at `start` is followed by more of a list, as "firm" is in "a person, firm, or state"."""
    end = phrase_end(words, start)
    following = word_at(words, end)
    is_plain = end > start and all(map(is_noun, words[start:end]))
    return is_plain and (following in ("or", "and") or (following == "," and end - start == 1))


def _class_phrase(words: list[str]) -> ClassPhrase:
    *modifiers, head = words[-LONGEST_PHRASE:]
    for place in reversed(range(len(modifiers))):
        word = modifiers[place]
        if word in _EMPTY_MODIFIERS or use_of(word) == Use.ADVERB or word[0].isdigit():
            modifiers = modifiers[place + 1 :]
            break
    head = singular(head)
    return ClassPhrase([*modifiers, head], _VAGUE if head in _VAGUE_NOUNS else 1)


def _past_lead_ins(text: str) -> str:
    while lead_in := _LEAD_IN.match(text):
        text = text[lead_in.end() :]
    return text.lstrip(" ,:;–—-")


def _classes_of_clause(clause: str) -> list[ClassPhrase]:
    for pattern, names in _IMPLIED_CLASSES:
        if pattern.match(clause):
            return _implied(names)
    words = WORD.findall(clause)
    if _opens_with_gerund(words):
        return _implied(["process", "activity"])

    # An entry may be a whole sentence that names its term again: "A tariff is a tax".
    _, end = opening_phrase(words, 0)
    if end and word_at(words, end) in ("is", "are", "means", "refers"):
        rest = _past_lead_ins(" ".join(words[end:]).replace(" ,", ","))
        if rest.partition(" ")[0] in (*ARTICLES, "any", "one", "when") or words[end] != "is":
            return _classes_of_clause(rest) if rest.count(" ") < len(words) - 1 else []
    return opening_classes(words, 0)


def _implied(names: list[str]) -> list[ClassPhrase]:
    return [ClassPhrase([name], _IMPLIED * _COORDINATED**place) for place, name in enumerate(names)]


def _opens_with_gerund(words: list[str]) -> bool:
    """True of "selling goods below cost", but not of "rotating star that" or "bending of light"."""
    first = word_at(words, 0)
    if not is_gerund(first) or use_of(first) == Use.NONE or word_at(words, 1) in ("of", "that", ","):
        return False
    end = phrase_end(words, 0)
    following = word_at(words, end)
    if end <= 1:
        return not (end and following in ("by", "on", "used", "designed"))  # "spending by households"
    if following in RELATIVES or following.endswith("ed") or wordnet.has_noun(" ".join(words[:2])):
        return False
    return use_of(words[end - 1]) == Use.PLURAL or following in ("into", "to", "from", "by", "for", "so", "at")


def _is_bare_phrase(clause: str) -> bool:
    """Whether a clause after a semicolon is another definition, and not a sentence about the term."""
    words = WORD.findall(clause)
    has_verb = not FINITE.isdisjoint(words)
    return word_at(words, 0) in ARTICLES and not has_verb


def _scaled(classes: list[ClassPhrase], factor: float) -> list[ClassPhrase]:
    return [ClassPhrase(phrase.words, phrase.weight * factor) for phrase in classes if factor]
