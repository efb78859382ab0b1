"""Finds the terms that one English sentence defines, and where it says what they are.

A strength from 0 to 1 tells how surely the sentence is a definition. "X is defined as" is nearly sure, "X is a Y"
is not, and a term that the authors emphasised or quoted makes any wording surer.
"""

import re
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from itertools import accumulate
from typing import NamedTuple

from kindof.engine.lexicon import wordnet
from kindof.engine.text.named_classes import named_classes, opening_classes, opening_phrase
from kindof.engine.text.noun_runs import (
    ARTICLES,
    FINITE,
    POSSESSIVES,
    RELATIVES,
    WORD,
    Use,
    is_adjective,
    is_mostly_noun,
    is_noun,
    phrase_end,
    phrase_start,
    singular,
    use_of,
    word_at,
    word_set,
)

LONGEST_SENTENCE = 800  # characters that are read
_LONGEST_TERM = 6  # words

_EXPLICIT = 0.85  # "is defined as", "refers to"
_NAMING = 0.7  # "a Y that ... is called X"
_DESCRIBED = 0.55  # "is a Y that", "X, a Y that"
_NAMED_IN_PASSING = 0.54  # "a Y called X" is as sure of the class, but says less
_PARTICULAR = 0.5  # "the X is a Y that"
_APPOSED = 0.45  # "X, a Y of"
_PLAIN = 0.3  # "is a Y"
_EMPHASIS = 0.65  # the share of the doubt that emphasis takes away

_ADVERBS = r"(?:(?:\w+ly|also|often|sometimes|now|then|thus|therefore|just|best|here) )*"
_EXPLICIT_VERB = (
    rf"(?:(?:is|are|was|(?:can|may) be) {_ADVERBS}(?:defined|understood) (?:\w+ )?(?:as|to be)"
    r"|(?:(?:also|usually|simply|commonly|often) )?(?:refers? to|shall mean|means|denotes|stands for))"
)
_NAMING_VERB = r"(?:called|termed|known as|referred to as|named|dubbed|(?:we|\w+s) (?:\w+ly )?call)"
_TERM_FIRST = re.compile(
    rf" (?=[acdhimorsuw])(?:(?P<explicit>{_EXPLICIT_VERB}) |(?P<copula>is|are|was) "
    r"|(?=(?:occurs|happens|measures|states|describes) ))"
)
_TERM_LAST = re.compile(rf"(?<=[ (—]){_NAMING_VERB} ")
_NAMING_WORDS = word_set("called termed known referred named dubbed call")
_NAMERS = re.compile(r"\w+ists|half|astronomers|philosophers|researchers|scholars|authors|historians|greeks|romans")
_TRAILING_VERB = re.compile(rf" (?:is|are|was|were) {_ADVERBS}$")
_WE_CALL = re.compile(r"\b(?:[Ww]e|\w+s) (?:\w+ly |will |shall )?(?:call|refer to) (?=(?:this|these|such|the) )")
_APPOSITION = re.compile(r"(?:, |— ?| – | \(|: )(?=(?:an?|the) )")
_PLAIN_ENTRY = re.compile(r"\W{0,3}(?P<term>\w[^:;=?!.–—]{0,80}?)(?: ?: | [–—-]{1,2} |—)(?=\S)")
_SPLIT_AT_WORDS = re.compile(f"({WORD.pattern})")
_BRACKETED = re.compile(r" ?\([^()]*\)")
_ALIAS = re.compile(rf",? \(?(?:or|{_ADVERBS}(?:called|known as|termed)) (?P<alias>[^,()]+?) ?[,)] ?$")
_QUOTED = re.compile(r"[\"“‘]([^\"“”‘’]{2,60}?),?[\"”’]")

# Few sentences are worth reading in Python, and these find them. Each is in RE2's syntax, with what rules a match out.
_NO_SUBJECT = (
    r"^\W*(?:[A-Z ]+: )?(?:There|This|It|These|That|They|We|Our|What|Some|Most|Many|One|Another|Here)\b"
    r"[^,]*? (?:is|are|was) "
)
_OPENING = r"^(?:In|For|To|After|During|However|Thus|Therefore|With|On|At|By|If|When|As|\w+(?:ly|ing))\b"
_COPULA_CUES = [
    r"^(?:\S+ ){1,9}(?:is|are|was) (?:\w+ly )?(?:an?|any|one of|when) ",
    r"^(?:\S+ ){1,7}(?:is|are) the (?:\S+ ){1,4}(?:of|that|which|who|by|in|at|between|for) ",
    r"^(?:\S+ ){1,7}are (?:\S+ ){0,3}\w+s (?:that|which|who|whose|with|of|in|\w+ed) ",
]
_VERB_CUES = [
    r" (?:called|termed|known as|referred to as|named|dubbed|refers? to|means|shall mean|denotes) ",
    r" (?:defined|understood) (?:\w+ )?(?:as|to be) ",
    r"\b(?:[Ww]e|\w+s) (?:\w+ly |will |shall )?call ",
]
SENTENCE_CUES = {
    "|".join(_COPULA_CUES): _NO_SUBJECT,
    "|".join(_VERB_CUES): r" (?:by|This|That|which) means ",
    r"^(?:\S+ ){0,5}\S+(?: ?, |—| \()an? (?:\S+ ){1,5}(?:that|which|who|of|in|with|for|\w+ed) ": _OPENING,
}
ENTRY_CUE = r"^((?:\S+ ){0,7}?\S*?)(?:: |—| [–-]-? )"  # its group is what could be the term

# What stands before a colon without being a term.
_LABELS = word_set(
    "note nb n.b. figure fig table chapter section appendix annex example exercise question answer solution step "
    "source credit warning caution tip hint important remark see reference keyword abstract background objective "
    "aim purpose method result conclusion discussion introduction summary design setting patient participant "
    "intervention measurement finding interpretation context outcome material subject author title date to from cc "
    "re email e-mail phone tel fax url website isbn doi copyright version status update definition description "
    "name comment part page group pattern report rationale significance importance implication limitation goal case "
    "problem q a"
)
# After a colon, these make a title ("Gout: a review"), unless they follow "the".
_TITLE_NOUNS = word_set(
    "review study report analysis overview update trial survey meta-analysis experience perspective approach "
    "introduction guide history comparison evaluation case result lesson implication evidence role series follow-up "
    "challenge story biography look investigation"
)
# Sentences about these speak of the text's own argument: "The result is a curve that", "Our aim is the".
_NOT_TERMS = word_set(
    "result aim purpose goal objective answer reason question problem example point idea study paper article report "
    "review chapter section figure table book author case conclusion following thing way difference effect key step "
    "outcome finding consequence exception explanation alternative rest latter former today approach method fact "
    "solution issue possibility advantage picture image diagram patient endpoint end name term word"
)
# After "the", these stand for something that was named before.
_REFERRING_BACK = word_set(
    "disease disorder condition syndrome drug procedure technique test process system device model company object"
)
# "Smoking is a major cause of" passes judgement, and defines nothing.
_JUDGEMENTS = word_set(
    "cause problem factor result consequence example issue challenge concern reason part lot bit key topic subject "
    "focus source target priority option alternative choice candidate predictor marker feature finding step goal "
    "burden threat contributor determinant complication function matter question answer case basis same time "
    "mainstay illustration cornerstone foundation sign little"
)
_PRAISE = word_set(
    "important major common good best useful promising leading significant serious frequent main key excellent"
)
_NOT_FIRST_IN_TERM = word_set(
    "first second third last next final main only best worst other same following previous present current latter "
    "former typical good important major likely possible biggest largest smallest simplest greatest resulting "
    "four five six seven eight nine ten overall various"
)
_OPENERS = word_set(
    "in for on at by with from as if when while although though because since after before during under among to "
    "however thus therefore here today now so but and then finally also instead indeed first second unlike like"
)
_BEFORE_CLAUSES = word_set(", ; : ( ) — – • that and but so because while whereas since thus then")
_PERSONAL = word_set("i we you me my our your us he she yes no well okay oh thanks thank")


class Defined(NamedTuple):
    """A term that a sentence defines. The numbers are places in the sentence, in characters."""

    start: int  # with `end`, the term
    end: int
    body: str  # what the term is said to be, from the words that name its class onwards
    strength: float


def defined_in(sentence: str, emphasised: Sequence[str] = ()) -> list[Defined]:
    """The terms that the sentence defines, each once."""
    if sentence.rstrip('"”’) ').endswith("?"):
        return []
    reader = _Sentence(sentence[:LONGEST_SENTENCE], emphasised)
    found = [*reader.terms_first(), *reader.terms_last(), *reader.terms_we_call(), *reader.appositions()]
    strongest = {defined.start: defined for defined in sorted(found, key=lambda defined: defined.strength)}
    return list(strongest.values())


def plain_entry(sentence: str) -> Defined | None:
    """The term of "term: text" or "term – text", unless that is a label, a heading or a speaker's turn."""
    match = _PLAIN_ENTRY.match(sentence)
    if not match or sentence.endswith("?"):
        return None
    term = _BRACKETED.sub("", match["term"]).strip('"”’* ')
    words = WORD.findall(term.lower())
    if not _could_be_term(words) or use_of(words[0]) == Use.NONE or _is_label(words):
        return None
    if any(word.isupper() and singular(word.lower()) in _LABELS for word in term.split() if len(word) > 3):
        return None  # "TYPE OF PARTICIPANTS"

    body = sentence[match.end() : LONGEST_SENTENCE]
    body_words = WORD.findall(body.lower())
    classes = named_classes(body)
    if not classes or len(body_words) < 3 or body_words[0].isdigit() or not _PERSONAL.isdisjoint(body_words[:4]):
        return None
    _, end = opening_phrase(body_words, 0)
    is_statement = word_at(body_words, end) in FINITE and end > 0
    if is_statement or _is_in_title_case(body):
        return None

    # The strength that it has if no other entry stands near it.
    is_described = body_words[0] in ("a", "an", "any") or not RELATIVES.isdisjoint(body_words)
    strength = _DESCRIBED if is_described and classes[0].head not in _JUDGEMENTS else _PLAIN / 2
    if classes[0].head in _TITLE_NOUNS and body_words[0] != "the":
        strength = 0
    return Defined(match.start("term"), match.end("term"), body, strength)


def _is_in_title_case(text: str) -> bool:
    long_words = [word for word in text.partition(":")[0].split() if len(word) > 3 and word[0].isalpha()]
    return all(word[0].isupper() for word in long_words[:5])


def _is_label(words: list[str]) -> bool:
    is_numbered = singular(words[0]) in _LABELS and any(word[0].isdigit() or len(word) == 1 for word in words[1:])
    content = [singular(word) for word in words if use_of(word) != Use.NONE and word not in _NOT_FIRST_IN_TERM]
    return is_numbered or words[0].isdigit() or _LABELS.issuperset(content)


def _could_be_term(words: list[str]) -> bool:
    if not 0 < len(words) <= _LONGEST_TERM or not any(word[0].isalpha() and len(word) > 1 for word in words):
        return False
    links = {"of", "and", "the", "per", "to", "a", "i", *POSSESSIVES}
    return all(use_of(word) != Use.NONE or word in links for word in words) and words[-1] not in ("of", "and", "the")


class _Sentence:
    """A sentence as words, with the phrases that its authors emphasised or quoted."""

    def __init__(self, text: str, emphasised: Sequence[str]) -> None:
        self._text = text
        pieces = _SPLIT_AT_WORDS.split(text)  # gaps and words in turn
        offsets = list(accumulate(map(len, pieces)))
        self._words = list(map(str.lower, pieces[1::2]))
        self._starts = offsets[:-1:2]
        self._ends = offsets[1::2]

        self._stressed: list[tuple[int, int]] = []  # spans of words
        for phrase in [*emphasised, *_QUOTED.findall(text)]:
            place = re.search(rf"(?<!\w){re.escape(phrase.strip(' ,.:;'))}(?!\w)", text)
            if place:
                span = (self._word_from(place.start()), self._word_from(place.end()))
                words = self._words[span[0] : span[1]]
                if _could_be_term([word for word in words if word not in "()"]) and any(map(is_noun, words)):
                    self._stressed.append(span)

    def terms_first(self) -> Iterator[Defined]:
        """As in "A tariff is a tax that" and "Inflation refers to"."""
        for verb in _TERM_FIRST.finditer(self._text):
            if verb.lastgroup is None and not self._stressed:  # other verbs define only what is emphasised
                continue
            body = self._text[verb.end() :]
            for start, end in self._subjects(verb.start()):
                is_stressed = (start, end) in self._stressed
                if verb["explicit"]:
                    strength = self._explicit_strength(verb["explicit"], body)
                elif verb["copula"]:
                    strength = self._copula_strength(self._word_from(verb.end()), start, is_stressed)
                else:
                    strength = _PLAIN if is_stressed else 0
                if strength:
                    yield self._defined(start, end, body, strength)

    def terms_last(self) -> Iterator[Defined]:
        """As in "A tax on imports is called a tariff" and "proteins known as enzymes"."""
        if _NAMING_WORDS.isdisjoint(self._words):
            return
        for verb in _TERM_LAST.finditer(self._text):
            class_start = self._class_before(self._word_from(verb.start()))
            if class_start is None:
                continue
            class_start -= word_at(self._words, class_start - 1) in ARTICLES
            body = self._text[self._starts[class_start] : verb.start()]
            body, is_main_verb = _TRAILING_VERB.subn("", body)
            for start, end in self._names_from(self._word_from(verb.end())):
                yield self._defined(start, end, body, _NAMING if is_main_verb else _NAMED_IN_PASSING)

    def terms_we_call(self) -> Iterator[Defined]:
        """As in "We call this process inflation"."""
        if "call" not in self._words and "refer" not in self._words:
            return
        for verb in _WE_CALL.finditer(self._text):
            class_start = self._word_from(verb.end()) + 1
            is_relative = word_at(self._words, class_start - 1) == "the" and "," not in self._text[: verb.start()][-2:]
            if is_relative and verb.start():  # "the force we call the tide" is for `terms_last`
                continue
            class_start += word_at(self._words, class_start) in ARTICLES
            for place in range(class_start + 1, min(class_start + 6, len(self._words))):
                is_announced = self._words[place] in ("as", *ARTICLES) or self._stressed_from(place)
                if is_announced and self._words[place - 1] != "of":
                    break
            else:
                place = class_start + 1
                while place < len(self._words) and not is_mostly_noun(self._words[place - 1]):
                    place += 1
            body = " ".join(self._words[class_start:place])
            if named_classes(body):
                for start, end in self._names_from(place + (word_at(self._words, place) == "as")):
                    yield self._defined(start, end, body, _NAMING)

    def appositions(self) -> Iterator[Defined]:
        """As in "Insulin, a hormone that"."""
        for mark in _APPOSITION.finditer(self._text):
            body_start = self._word_from(mark.end())
            for start, end in self._subjects(mark.start(), anywhere=True):
                is_stressed = (start, end) in self._stressed
                is_name = self._text[self._starts[start]].isupper()
                is_definite = self._words[body_start] == "the"
                if not is_stressed and (":" in mark[0] or (is_definite and not is_name)):
                    continue
                _, class_end = opening_phrase(self._words, body_start)
                following = word_at(self._words, class_end)
                opens_clause = following in FINITE or following in ARTICLES or self._ends_opening(start, mark[0])
                is_bare = is_definite and class_end - body_start == 2
                is_listed = following in (",", "and", "or") and (is_bare or not (is_name or is_stressed))
                if opens_clause or is_listed or word_at(self._words, start - 1) in ("and", "or"):
                    continue
                if singular(word_at(self._words, class_end - 1)) in ("word", "term", "name", "phrase"):
                    continue
                strength = self._class_strength(body_start, _DESCRIBED if following in RELATIVES else _APPOSED)
                if word_at(self._words, start - 1) == "the" and not (is_name or is_stressed):  # it is one of many
                    strength = min(strength, _PLAIN)
                if strength:
                    yield self._defined(start, end, self._text[mark.end() :], strength)

    def _ends_opening(self, term_start: int, mark: str) -> bool:
        """Whether the comma after the term closes an opening such as "In most markets,"."""
        if "," not in mark:
            return False
        before = self._words[: term_start + 1]
        if "," in before:
            before = before[len(before) - before[::-1].index(",") :]
            if len(before) <= 2:  # an item of a list
                return True
        return before[0] in _OPENERS or before[0].endswith(("ing", "ed", "ly"))

    def _explicit_strength(self, verb: str, body: str) -> float:
        if body.startswith(
            ("that ", "of ", "to ", "for ", "by ", "this ", "these ", "such ", "it ")
        ) or not named_classes(body):
            return 0
        if verb.endswith("refer to") and " as " in body:  # "Economists refer to this as"
            return 0
        return _APPOSED if verb.endswith(" means") or verb == "means" else _EXPLICIT

    def _copula_strength(self, body_start: int, term_start: int, is_stressed: bool) -> float:
        words = self._words
        verb = words[body_start - 1]
        while use_of(word_at(words, body_start)) == Use.ADVERB:
            body_start += 1
        first = word_at(words, body_start)
        if first == "when":
            return _PARTICULAR

        _, end = opening_phrase(words, body_start)
        is_determined = first in ("a", "an", "the", "any") or words[body_start : body_start + 2] == ["one", "of"]
        is_plural = verb == "are" and use_of(word_at(words, end - 1)) == Use.PLURAL and use_of(first) != Use.NONE
        is_participle = first.endswith(("ed", "ing")) or first in wordnet.irregular_verb_forms()
        is_passive = is_participle and not is_stressed
        head = word_at(words, end - 1)
        is_mass = (
            is_stressed and is_mostly_noun(head) and not is_adjective(head) and not is_participle and verb != "was"
        )
        if not (is_determined or (is_plural and not is_passive) or is_mass):
            return 0

        strength = self._class_strength(body_start, _DESCRIBED)
        # "The sample is a" speaks of one sample, unless it is a name. So does the past tense.
        is_name = self._text[self._starts[term_start]].isupper()
        is_particular = word_at(words, term_start - 1) == "the" and not is_name
        if is_stressed or not (is_particular or verb == "was"):
            return strength
        is_classified = first != "the" and verb != "was"
        return min(strength, _PARTICULAR if is_classified else _PLAIN)

    def _class_strength(self, start: int, if_described: float) -> float:
        """`if_described` if the phrase at `start` names a class and goes on to tell the term apart within it."""
        classes = opening_classes(self._words, start)
        if not classes:
            return 0
        _, end = opening_phrase(self._words, start)
        if classes[0].head in _JUDGEMENTS:
            return _PLAIN / 2
        following = word_at(self._words, end)
        is_praised = not _PRAISE.isdisjoint(self._words[start:end]) and following not in RELATIVES
        return _PLAIN if is_praised or following in ("", ".", ",", ";", ")") else if_described

    def _subjects(self, verb_start: int, anywhere: bool = False) -> list[tuple[int, int]]:
        """The term that ends before this character, and its other name if one is given."""
        before = self._text[:verb_start].rstrip()
        aliases = []
        alias = _ALIAS.search(before) if before.endswith((",", ")")) else None
        if alias:
            aliases = self._names_from(self._word_from(alias.start("alias")))
            before = before[: alias.start()]
        if before.endswith(")") and "(" in before:
            before = before[: before.rindex("(")]
        end = self._word_from(len(before.rstrip(' "”’')))

        for span in self._stressed:
            if end <= span[1] <= self._word_from(verb_start) and span[0] < end:
                return [span, *aliases] if anywhere or self._opens_clause(span[0]) else []

        start = self._subject_start(end, anywhere)
        return [] if start is None else [(start, end), *aliases]

    def _opens_clause(self, start: int) -> bool:
        """Whether the phrase is a subject, as "tax" is not in "Raising a tax is" or "The size of the tax is"."""
        while word_at(self._words, start - 1) in ("“", '"', "‘", "term", "word", *ARTICLES):
            start -= 1
        return start == 0 or self._words[start - 1] in _BEFORE_CLAUSES

    def _subject_start(self, end: int, anywhere: bool) -> int | None:
        words = self._words
        last = word_at(words, end - 1)
        is_numbered = end > 1 and (len(last) == 1 or last.isdigit()) and last.isalnum()  # "vitamin D"
        start = phrase_start(words, end - is_numbered)
        if start == end - is_numbered:
            is_gerund = last.endswith("ing") and use_of(last) == Use.PARTICIPLE
            if not is_gerund:
                return None
            start = end - 1
        if word_at(words, start - 1) in ("of", *POSSESSIVES):  # "law of demand", "Ohm's law"
            is_name = words[start - 1] == "of" or self._text[self._starts[max(start - 2, 0)]].isupper()
            start = phrase_start(words, start - 1) if is_name else start
        if start == end or use_of(words[start]) == Use.NONE:
            return None
        if (
            end - start > 1
            and words[start] in _LABELS
            and self._text[self._starts[start] : self._ends[start]].isupper()
        ):
            return start + 1 if start == 0 else None  # a heading without its colon: "BACKGROUND Gout is"
        if not _could_be_term(words[start:end]) or words[start] in _NOT_FIRST_IN_TERM or words[start][0].isdigit():
            return None
        head = words[words.index("of", start, end) - 1] if "of" in words[start:end] else last
        if singular(head) in _NOT_TERMS and (end - start == 1 or word_at(words, start - 1) == "the"):
            return None

        if words[start - 1 : start] == ["the"] and singular(words[start]) in _REFERRING_BACK and end - start == 1:
            return None

        opening = start - (word_at(words, start - 1) in ARTICLES)
        if words[start] in ("term", "word") and end - start > 1:
            start += 1
        previous = word_at(words, opening - 1)
        follows_lead_in = previous == "," and words[0] in _OPENERS and "," not in words[: opening - 1]
        if opening == 0 or follows_lead_in or previous in (":", ";", "•"):
            return start
        return start if anywhere and self._text[self._starts[start]].isupper() else None

    def _class_before(self, verb: int) -> int | None:
        """Where the phrase starts that a naming verb such as "called" gives a name to."""
        words = self._words
        end = verb
        while word_at(words, end - 1) in ("also", "often", "sometimes", "now", "then", "better", "been", "be") or (
            use_of(word_at(words, end - 1)) == Use.ADVERB
        ):
            end -= 1
        is_active = word_at(words, end - 1) in ("has", "have", "had") and words[end] != "been"
        is_active |= end == verb and bool(_NAMERS.fullmatch(word_at(words, end - 1))) and words[verb] != "known"
        if is_active or (word_at(words, end - 1) == "," and words[verb] == "we"):
            return None
        if word_at(words, end - 1) in FINITE:
            end -= 1
            if word_at(words, end - 1) not in ("which", "that"):
                return self._clause_subject(end)
        end -= word_at(words, end - 1) in ("which", "that")
        end -= word_at(words, end - 1) in (",", "(", "—")

        start = phrase_start(words, end)
        if start == end or (word_at(words, verb - 1) == "also" and end < verb - 1):  # "X, also called Y" is a synonym
            return None
        # In "a layer of the skin called", the name is the layer's, but in "part of a cell called" the cell's.
        while True:
            link = start - 1 - (word_at(words, start - 1) in ARTICLES)
            earlier = phrase_start(words, link)
            if earlier == link or link < 1 or word_at(words, start - 1) in ("a", "an"):
                return start
            if words[link] in ("and", "or") and word_at(words, earlier - 1) == "of":  # "a cloud of gas and dust"
                start = earlier
                continue
            is_place = words[start - 1] == "the" and words[link] in ("in", "on", "at", "around", "inside", "within")
            if words[link] != "of" and not is_place:
                return start
            start = earlier

    def _clause_subject(self, verb: int) -> int | None:
        """The start of the last clause before the verb that opens with a noun phrase."""
        words = self._words
        clause_starts = [0]
        for place, word in enumerate(words[:verb]):
            after = word_at(words, place + 1)
            is_new_clause = word in (";", ":") or (word == "and" and word_at(words, place - 1) == ",")
            is_new_subject = word in (",", "and") and after in ("this", "these", "such")
            ends_opening = word == "," and words[clause_starts[-1]] in _OPENERS
            if is_new_clause or is_new_subject or ends_opening:
                clause_starts.append(place + 1)
        start = clause_starts[-1]
        _, end = opening_phrase(words, start)
        has_own_verb = word_at(words, end) in FINITE and end < verb
        return start if start < verb and not has_own_verb and opening_classes(words[:verb], start) else None

    def _names_from(self, start: int) -> list[tuple[int, int]]:
        """The term at `start`, and a second one after "or"."""
        words = self._words
        while word_at(words, start) in ("“", '"', "‘", "simply", *ARTICLES):
            start += 1
        end = self._stressed_from(start) or self._name_end(start)
        if not _could_be_term(words[start:end]):
            return []
        joined = end + (word_at(words, end) in (",", "("))
        others = self._names_from(joined + 1) if word_at(words, joined) == "or" else []
        return [(start, end), *others]

    def _name_end(self, start: int) -> int:
        words = self._words
        end = phrase_end(words, start)
        if end == start:
            is_gerund = word_at(words, start).endswith("ing")
            return start + is_gerund
        if word_at(words, end) in ("'s", "’s") or (word_at(words, end) == "of" and is_noun(word_at(words, end + 1))):
            longer = phrase_end(words, end + 1)
            return longer if longer > end + 1 else end
        return end

    def _stressed_from(self, start: int) -> int:
        """The end of the emphasised phrase that starts at this word, or 0."""
        return next((end for first, end in self._stressed if first == start), 0)

    def _word_from(self, character: int) -> int:
        """The first word that starts at or after the character."""
        return bisect_left(self._starts, character)

    def _defined(self, start: int, end: int, body: str, strength: float) -> Defined:
        if (start, end) in self._stressed:
            strength += _EMPHASIS * (1 - strength)
        return Defined(self._starts[start], self._ends[end - 1], body.strip(), strength)
