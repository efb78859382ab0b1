"""Every method, in the order in which they are offered."""

from collections.abc import Iterable

from kindof.engine.errors import KindofError
from kindof.engine.methods import clogp, definitions, imported, llm, lm_measure, patterns, sdsn
from kindof.engine.methods.base import Method
from kindof.engine.methods.baselines import (
    adapt,
    apsyn,
    balapinc,
    clarkede,
    head_words,
    most_frequent,
    slqs,
    wds,
    wordnet_lookup,
)
from kindof.engine.methods.combined import blend, learned
from kindof.engine.methods.consensus import method as consensus
from kindof.engine.methods.masked import cloze, in_context, pretrained_measure

METHODS: dict[str, Method] = {
    method.name: method
    for method in (
        lm_measure.METHOD,
        clogp.METHOD,
        sdsn.METHOD,
        learned.METHOD,
        blend.METHOD,
        patterns.METHOD,
        cloze.METHOD,
        head_words.METHOD,
        wordnet_lookup.METHOD,
        blend.CORPUS_ONLY,
        blend.WITH_WORDNET,
        lm_measure.WITH_LSTM,
        lm_measure.WITH_TRANSFORMER,
        wds.METHOD,
        adapt.METHOD,
        apsyn.METHOD,
        balapinc.METHOD,
        slqs.METHOD,
        clarkede.METHOD,
        most_frequent.METHOD,
        definitions.METHOD,
        consensus.METHOD,
        in_context.METHOD,
        pretrained_measure.METHOD,
        llm.METHOD,
        imported.METHOD,
    )
}
PAPER_METHODS = ("lm-measure", "clogp", "sdsn")
DEFAULT_METHODS = ("consensus", *PAPER_METHODS)
_COMBINED_BEST_FIRST = ("learned", "blend", "blend-corpus")


def find_method(name: str) -> Method:
    if name.lower() not in METHODS:
        raise KindofError(f"There is no method called {name!r}. Choose from: {', '.join(METHODS)}.")
    return METHODS[name.lower()]


def needed_by(methods: Iterable[Method]) -> list[Method]:
    """The methods that these usually build on, to any depth. Each comes after those that it needs itself."""
    needed: dict[str, Method] = {}
    for method in methods:
        for voter in map(find_method, method.needs):
            for requirement in (*needed_by([voter]), voter):
                needed.setdefault(requirement.name, requirement)
    return list(needed.values())


def default_columns(built: list[str]) -> list[str]:
    """Which of the built runs, by name, are shown side by side until the user picks."""
    defaults = [name for name in DEFAULT_METHODS if name in built]
    combined = [name for name in _COMBINED_BEST_FIRST if name in built]
    preferred = defaults + combined[:1]
    return preferred or built[:3]
