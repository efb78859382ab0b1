"""A run on show: its label, its colour and its α."""

import colorsys
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from kindof.app.api.frames import changed_settings
from kindof.engine.arrays import Floats, nearest
from kindof.engine.methods import METHODS
from kindof.engine.runs.run import Run, run_name
from kindof.engine.store.artifacts import Artifact
from kindof.engine.workspace.library import ChosenAlpha, Library

COLOURS = (
    "2f7ed8",
    "e08a00",
    "c2549d",
    "0f9d8a",
    "8662d6",
    "d1495b",
    "7d8f1e",
    "5aa9c9",
    "9c6b43",
    "7f8794",
    "b3a125",
    "4c6472",
    "5f6fd0",
    "3fa34d",
    "d96c2c",
    "a23b72",
    "2b8f9e",
    "94794a",
    "e07aa0",
    "6a8f6b",
    "b0524a",
    "7a5fa8",
)
_SHADES = ((0, 0), (0.01, -0.17), (-0.02, 0.17), (-0.04, -0.09), (0.03, 0.09), (-0.06, 0.03))  # hue and lightness


@dataclass(frozen=True)
class Column:
    run: Run
    colour: str
    detail: str  # what tells it from the other runs on show
    home: ChosenAlpha | None  # where its slider starts
    wanted_alpha: float
    loading: bool = False

    @property
    def label(self) -> str:
        return f"{self.run.title} ({self.detail})" if self.detail else self.run.title

    @property
    def grid(self) -> Floats:
        return self.run.method.alpha.grid if self.run.method.alpha else np.zeros(1)

    @property
    def alpha(self) -> float:
        return float(self.grid[self.step()])

    def step(self, alpha: float | None = None) -> int:
        return nearest(self.grid, self.wanted_alpha if alpha is None else alpha)


def show(
    library: Library,
    runs: Sequence[Artifact],
    all_runs: Sequence[Artifact],
    gold_id: str | None,
    alphas: Mapping[str, float],
) -> list[Column]:
    shown = []
    for artifact, detail in zip(runs, details(library, runs), strict=True):
        run = library.run(artifact.id)
        home = library.alpha(run, gold_id)
        shown.append(
            Column(run, _colour(artifact, all_runs), detail, home, alphas.get(run.id, home.value) if home else 0)
        )
    return shown


def details(library: Library, runs: Sequence[Artifact]) -> list[str]:
    """For each run, the least that tells it from the others."""

    def traits(run: Artifact) -> list[str]:
        gold = run.spec.inputs.get("gold")
        return [*changed_settings(library, run).split(", "), f"with {library.name_of('golds', gold)}" if gold else ""]

    several_corpora = len({run.spec.inputs["corpus"] for run in runs}) > 1
    found: list[tuple[str, str]] = []
    for run in runs:
        corpus = run.spec.inputs["corpus"]
        twins = [other for other in runs if run_name(other) == run_name(run) and other.spec.inputs["corpus"] == corpus]
        parts = [library.name_of("corpora", corpus)] if several_corpora else []
        if len(twins) > 1:
            parts += [one for one in traits(run) if one and any(one not in traits(twin) for twin in twins)] or [
                "default"
            ]
        if (run_name(run), ", ".join(parts)) in found:
            parts.append(run.id[:4])
        found.append((run_name(run), ", ".join(parts)))
    return [detail for _, detail in found]


def method_colour(name: str) -> str:
    return f"#{COLOURS[list(METHODS).index(name) % len(COLOURS)]}"


def _colour(run: Artifact, all_runs: Sequence[Artifact]) -> str:
    """A method has a hue. Its later runs take other shades, in the order in which they were built."""
    base = method_colour(run.spec.maker)[1:]
    earlier = sum(other.spec.maker == run.spec.maker and other.created < run.created for other in all_runs)
    hue, lightness, saturation = colorsys.rgb_to_hls(*(part / 255 for part in bytes.fromhex(base)))
    turn, lighten = _SHADES[earlier % len(_SHADES)]
    shade = colorsys.hls_to_rgb((hue + turn) % 1, min(max(lightness + lighten, 0.25), 0.75), saturation)
    return "#" + bytes(round(part * 255) for part in shade).hex()
