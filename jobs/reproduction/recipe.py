"""The recipe file of `kindof reproduce`: TOML that names the data."""

import tomllib
from dataclasses import MISSING, dataclass, field, fields
from pathlib import Path
from typing import Any, TypeVar

from kindof.engine import settings
from kindof.engine.errors import KindofError
from kindof.engine.methods import METHODS
from kindof.engine.reading.files import lines, open_file
from kindof.jobs.reproduction.grid import ESSENTIAL, SYSTEMS

T = TypeVar("T")


@dataclass(frozen=True)
class Benchmark:
    corpus: str  # its name in the workspace
    text: str
    gold: str
    semeval: str  # the start of the four files' paths, up to ".training.data.txt"
    subject: str = ""
    tokenised: bool = False
    fractions: list[float] = field(default_factory=lambda: [0.01, 0.1])  # beside the whole corpus
    vector_dims: list[int] = field(default_factory=lambda: [100, 300, 1000])
    sample_vector_dims: list[int] = field(default_factory=list)  # for the fractions, if others
    leave_out: list[str] = field(default_factory=list)  # methods not to build on the whole corpus
    example: str = "influenza"  # Table 5's term


@dataclass(frozen=True)
class PairSet:
    name: str
    train: str
    validation: str
    test: str
    variants: list[str]


@dataclass(frozen=True)
class Variant:
    name: str
    system: str = "sdsn"
    corpus: str = ""
    seeds: int = 10
    settings: dict[str, Any] = field(default_factory=dict)


@dataclass(frozen=True)
class Corpus:
    name: str
    text: str


@dataclass(frozen=True)
class Recipe:
    note: str = ""  # heads the report
    settings: dict[str, Any] = field(default_factory=dict)  # for every method of Table 2 that has them
    benchmarks: list[Benchmark] = field(default_factory=list)
    corpora: list[Corpus] = field(default_factory=list)  # further ones, for the variants
    pair_sets: list[PairSet] = field(default_factory=list)
    variants: list[Variant] = field(default_factory=list)


def read_recipe(path: Path) -> Recipe:
    try:
        with open_file(path, path.name) as file:
            given = tomllib.loads("\n".join(lines(file, "utf-8")))
    except tomllib.TOMLDecodeError as error:
        raise KindofError(f"{path.name} is not valid TOML: {error}.") from error
    _filled(Recipe, given, path.name)
    parts = {"benchmarks": Benchmark, "corpora": Corpus, "pair_sets": PairSet, "variants": Variant}
    for key, kind in parts.items():
        given[key] = [_filled(kind, entry, f"{path.name}, [[{key}]]") for entry in given.get(key, [])]
    recipe = Recipe(**given)
    known = {"preset", *(name for method in METHODS.values() for name in settings.names(method.settings))}
    if unknown := sorted(recipe.settings.keys() - known):
        raise KindofError(f"{path.name}: no method has the setting {unknown[0]!r}. `kindof methods` lists them.")
    if missing := {name for one in recipe.pair_sets for name in one.variants} - {one.name for one in recipe.variants}:
        raise KindofError(f"{path.name} has no [[variants]] entry called {min(missing)!r}.")
    optional = {system.method for system in SYSTEMS} - ESSENTIAL
    if any(name not in optional for one in recipe.benchmarks for name in one.leave_out):
        raise KindofError(f"{path.name}: leave_out takes {', '.join(sorted(optional))}.")
    if not (recipe.benchmarks or recipe.pair_sets):
        raise KindofError(f"{path.name} names no data. Add a [[benchmarks]] or a [[pair_sets]] entry.")
    return recipe


def _filled(kind: type[T], entry: Any, where: str) -> T:
    known = {one.name: one for one in fields(kind)}  # type: ignore[arg-type]
    if not isinstance(entry, dict):
        raise KindofError(f"{where} must be a table of keys and values.")
    for name, value in entry.items():
        if name not in known:
            raise KindofError(f"{where} has the unknown key {name!r}. It takes: {', '.join(known)}.")
        if not isinstance(value, wanted := getattr(known[name].type, "__origin__", known[name].type)):  # type: ignore[arg-type]
            raise KindofError(f"{where}: {name} must be of type {wanted.__name__}, not {value!r}.")  # type: ignore[union-attr]
    required = (name for name, one in known.items() if one.default is MISSING and one.default_factory is MISSING)
    if lacking := [name for name in required if name not in entry]:
        raise KindofError(f"{where} lacks {', '.join(lacking)}.")
    return kind(**entry)
