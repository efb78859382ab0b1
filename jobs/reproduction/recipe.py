"""The recipe file of `kindof reproduce`: TOML that names the data.

Only `kindof reproduce` imports this module, so that other commands do not load pydantic when they start.
"""

import tomllib
from pathlib import Path
from typing import Any, get_args

from pydantic import BaseModel, ConfigDict, ValidationError

from kindof.engine import advice, settings
from kindof.engine.errors import KindofError
from kindof.engine.methods import METHODS
from kindof.engine.reading.files import lines, open_file
from kindof.jobs.reproduction.systems import OPTIONAL_METHODS


class Table(BaseModel):
    """A TOML table. TOML's values have types, so none is converted, and a misspelt key is not passed over."""

    model_config = ConfigDict(extra="forbid", strict=True, frozen=True)


class Benchmark(Table):
    corpus: str  # its name in the workspace
    text: str
    gold: str
    semeval: str  # the start of the four files' paths, up to ".training.data.txt"
    subject: str = ""
    tokenised: bool = False
    fractions: list[float] = [0.01, 0.1]  # the sizes of the samples that are tried beside the whole corpus
    vector_dims: list[int] = [100, 300, 1000]
    sample_vector_dims: list[int] = []  # for the samples, if theirs differ
    leave_out: list[str] = []  # methods not to build on the whole corpus
    example: str = "influenza"  # Table 5's term


class PairSet(Table):
    name: str
    train: str
    validation: str
    test: str
    variants: list[str]


class Variant(Table):
    name: str
    system: str = "sdsn"
    corpus: str = ""
    seeds: int = 10
    settings: dict[str, Any] = {}


class Corpus(Table):
    name: str
    text: str


class Recipe(Table):
    note: str = ""  # heads the report
    settings: dict[str, Any] = {}  # for every method of Table 2 that has them
    benchmarks: list[Benchmark] = []
    corpora: list[Corpus] = []  # for the variants, beside the benchmarks' own
    pair_sets: list[PairSet] = []
    variants: list[Variant] = []


def read_recipe(path: Path) -> Recipe:
    try:
        with open_file(path, path.name) as file:
            document = tomllib.loads("\n".join(lines(file, "utf-8")))
    except tomllib.TOMLDecodeError as error:
        raise KindofError(f"{path.name} is not valid TOML: {error}.") from error

    try:
        recipe = Recipe.model_validate(document)
    except ValidationError as error:
        raise KindofError(_explain(error, path.name)) from error

    _check_names(recipe, path.name)
    if not recipe.benchmarks and not recipe.pair_sets:
        raise KindofError(f"{path.name} names no data. Add a [[benchmarks]] or a [[pair_sets]] entry.")
    return recipe


def _check_names(recipe: Recipe, file_name: str) -> None:
    """The settings, variants and methods that the recipe refers to must exist."""
    known_settings = {"preset"}
    for method in METHODS.values():
        known_settings.update(settings.names(method.settings))
    unknown_settings = recipe.settings.keys() - known_settings
    if unknown_settings:
        name = min(unknown_settings)
        raise KindofError(f"{file_name}: no method has the setting {name!r}. {advice.METHOD_SETTINGS()}")

    used_variants = {name for pair_set in recipe.pair_sets for name in pair_set.variants}
    unknown_variants = used_variants - {variant.name for variant in recipe.variants}
    if unknown_variants:
        raise KindofError(f"{file_name} has no [[variants]] entry called {min(unknown_variants)!r}.")

    left_out = {name for benchmark in recipe.benchmarks for name in benchmark.leave_out}
    if not left_out <= OPTIONAL_METHODS:
        raise KindofError(f"{file_name}: leave_out takes {', '.join(sorted(OPTIONAL_METHODS))}.")


def _explain(error: ValidationError, file_name: str) -> str:
    """One of the faults, in the recipe's own terms."""
    # A misspelt key is both unknown and missing. The first of these says more.
    faults = sorted(error.errors(), key=lambda fault: fault["type"] == "missing")
    fault = faults[0]
    table, place, path = _locate(fault["loc"], file_name)

    if not path:
        return f"{place} must be a table of keys and values."
    key = path[0]
    if fault["type"] == "extra_forbidden":
        return f"{place} has the unknown key {key!r}. It takes: {', '.join(table.model_fields)}."
    if fault["type"] == "missing":
        lacking = [str(other["loc"][-1]) for other in faults if other["loc"][:-1] == fault["loc"][:-1]]
        return f"{place} lacks {', '.join(lacking)}."

    wanted = fault["type"].removesuffix("_type").replace("string", "str")  # pydantic says "list_type", "string_type"
    subject = key if len(path) == 1 else f"each item of {key}"
    return f"{place}: {subject} must be of type {wanted}, not {fault['input']!r}."


def _locate(location: tuple[int | str, ...], file_name: str) -> tuple[type[Table], str, tuple[int | str, ...]]:
    """For a location such as ("benchmarks", 0, "gold"): its kind of table, where that is, and the path within it."""
    if len(location) == 1:
        return Recipe, file_name, location
    section = str(location[0])
    (table,) = get_args(Recipe.model_fields[section].annotation)
    return table, f"{file_name}, [[{section}]]", location[2:]
