"""A board: the runs on show, each with its colour and α, and the panels that follow them."""

import hashlib
import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from kindof.engine.arrays import Floats
from kindof.engine.library import ChosenAlpha, Library
from kindof.engine.methods import METHODS
from kindof.engine.runs import Run
from kindof.engine.store.artifacts import Artifact

Panel = dict[str, Any]
# Told apart with the common colour vision deficiencies, on light and on dark.
_COLOURS = (
    "#2f7ed8",
    "#e08a00",
    "#c2549d",
    "#0f9d8a",
    "#8662d6",
    "#d1495b",
    "#7d8f1e",
    "#5aa9c9",
    "#9c6b43",
    "#7f8794",
)
_ORIGINS = {
    "saved": "Saved for this run.",
    "tuned": "The best α on the gold set's validation split.",
    "untuned": "A default. Build with a gold set to have α tuned.",
}


@dataclass(frozen=True)
class Shown:
    run: Run
    colour: str
    detail: str  # what tells it from other runs of its method
    home: ChosenAlpha | None  # where its slider starts
    alpha: float
    loading: bool = False

    @property
    def label(self) -> str:
        return f"{self.run.method.title} ({self.detail})" if self.detail else self.run.method.title

    @property
    def grid(self) -> Floats:
        return self.run.method.alpha.grid if self.run.method.alpha else np.zeros(1)

    def step(self, alpha: float | None = None) -> int:
        return int(np.abs(self.grid - (self.alpha if alpha is None else alpha)).argmin())


def show(library: Library, runs: Sequence[Artifact], gold_id: str | None, alphas: Mapping[str, float]) -> list[Shown]:
    shown = []
    for artifact in runs:
        run = library.run(artifact.id)
        home = library.alpha(run, gold_id)
        colour = _COLOURS[list(METHODS).index(run.method.name) % len(_COLOURS)]
        shown.append(Shown(run, colour, "", home, alphas.get(run.id, home.value) if home else 0))
    return shown


def board(shown: Sequence[Shown], panels: Sequence[Panel]) -> dict[str, Any]:
    """The digest lets the browser keep what it has drawn when only α has changed."""
    content = {"runs": {one.run.id: _describe(one) for one in shown}, "panels": list(panels)}
    digest = hashlib.sha1(json.dumps(content).encode()).hexdigest()
    return content | {"digest": digest, "steps": {one.run.id: one.step() for one in shown}, "edits": 0}


def sliders(shown: Sequence[Shown]) -> Panel:
    return {"kind": "sliders", "runs": [one.run.id for one in shown]}


def _describe(one: Shown) -> dict[str, Any]:
    method = one.run.method
    about = {"id": one.run.id, "method": method.name, "title": method.title, "detail": one.detail, "label": one.label}
    about |= {"explanation": method.explanation, "colour": one.colour}
    if not (method.alpha and one.home):
        return about | {"scale": method.scale}
    alpha = {
        "grid": one.grid.tolist(),
        "home": one.step(one.home.value),
        "origin": one.home.origin,
        "about": _ORIGINS[one.home.origin],
        "ends": ["more specific", "more general"][:: method.alpha.sign],
    }
    return about | {"alpha": alpha}
