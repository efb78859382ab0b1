"""A column: a run on show, with its label, its colour and its α."""

import colorsys
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from kindof.app.api.frames import changed_settings
from kindof.app.api.twins import twin_groups
from kindof.engine.arrays import Floats, nearest
from kindof.engine.methods import METHODS
from kindof.engine.runs.run import Run, is_outdated, run_name
from kindof.engine.store.artifacts import Artifact
from kindof.engine.workspace.library import ChosenAlpha, Library
from kindof.jobs.plans import previews

# One for each method, in the order of METHODS.
COLOURS = (
    *("2f7ed8", "e08a00", "c2549d", "0f9d8a", "8662d6", "d1495b", "7d8f1e", "5aa9c9", "9c6b43", "7f8794", "b3a125"),
    *("4c6472", "5f6fd0", "3fa34d", "d96c2c", "a23b72", "2b8f9e", "94794a", "e07aa0", "6a8f6b", "b0524a", "7a5fa8"),
)
# What is added to the hue and the lightness of a method's colour, for its first run, its second, and so on.
_SHADES = ((0, 0), (0.01, -0.17), (-0.02, 0.17), (-0.04, -0.09), (0.03, 0.09), (-0.06, 0.03))
_DARKEST = 0.25
_LIGHTEST = 0.75


@dataclass(frozen=True)
class Column:
    """A run as pages and reports show it. `Chooser.columns` makes them.

    Attributes:
        run: The run.
        colour: Its colour, as "#rrggbb".
        detail: What tells it from the other runs on show. Empty if its title is enough.
        initial_alpha: Where its slider starts, and why there. None for a method without α.
        wanted_alpha: The α in force, which may lie between two steps of the slider.
        waiting: What to show while the run is loading or at work, when a page must not query it. Else empty.
    """

    run: Run
    colour: str
    detail: str
    initial_alpha: ChosenAlpha | None
    wanted_alpha: float
    waiting: str = ""

    @property
    def label(self) -> str:
        return f"{self.run.title} ({self.detail})" if self.detail else self.run.title

    @property
    def full_run_id(self) -> str | None:
        """If the run is a first answer from the quick voters: the run that is to take its place."""
        return previews.full_run_id(self.run.artifact)

    @property
    def has_alpha(self) -> bool:
        return self.initial_alpha is not None

    @property
    def gives_probabilities(self) -> bool:
        return self.run.method.confident_from is not None

    @property
    def has_saved_alpha(self) -> bool:
        return self.initial_alpha is not None and self.initial_alpha.origin == "saved"

    @property
    def grid(self) -> Floats:
        """The α of each step of the slider. A method without α has the single step 0."""
        return self.run.method.alpha.grid if self.run.method.alpha else np.zeros(1)

    @property
    def alpha(self) -> float:
        """The α in force, moved to the nearest step."""
        return float(self.grid[self.step()])

    def step(self, alpha: float | None = None) -> int:
        """Find a step of the slider.

        Args:
            alpha: By default, the α in force.

        Returns:
            The index in `grid` that is nearest to it.
        """
        return nearest(self.grid, self.wanted_alpha if alpha is None else alpha)

    def starting_at_its_alpha(self) -> "Column":
        """Make the α in force the slider's starting point, as a report does.

        Returns:
            A copy of the column.
        """
        if not self.has_alpha:
            return self
        return replace(self, initial_alpha=ChosenAlpha(self.alpha, "given"))


def run_details(library: Library, runs: Sequence[Artifact]) -> list[str]:
    """For each run, the least that tells it from the others: its corpus, its settings or, failing those, its id.

    A run by an older version of its method is always marked.
    """
    several_corpora = len({run.spec.inputs["corpus"] for run in runs}) > 1
    details = []
    taken: set[tuple[str, str]] = set()
    for run in runs:
        parts = []
        if several_corpora:
            parts.append(library.name_of("corpora", run.spec.inputs["corpus"]))
        parts += _distinctive_traits(library, run, runs)
        if is_outdated(run):
            parts.append("older version")
        if (run_name(run), ", ".join(parts)) in taken:
            parts.append(run.id[:4])

        detail = ", ".join(parts)
        taken.add((run_name(run), detail))
        details.append(detail)
    return details


def _distinctive_traits(library: Library, run: Artifact, runs: Sequence[Artifact]) -> list[str]:
    """What sets a run apart from those of `runs` that have the same method and corpus, if there are any."""
    corpus_id = run.spec.inputs["corpus"]
    alike = [other for other in runs if run_name(other) == run_name(run) and other.spec.inputs["corpus"] == corpus_id]
    if len(alike) < 2:
        return []
    shared = set.intersection(*(set(_traits(library, other)) for other in alike))
    distinctive = [trait for trait in _traits(library, run) if trait not in shared]
    return distinctive or ["default"]


def _traits(library: Library, run: Artifact) -> list[str]:
    """The settings that differ from the defaults, and the gold set that the run was built with."""
    if previews.full_run_id(run):
        return ["first answer"]
    traits = [setting for setting in changed_settings(library, run).split(", ") if setting]
    gold_id = run.spec.inputs.get("gold")
    if gold_id:
        traits.append(f"with {library.name_of('golds', gold_id)}")
    return traits


def method_colour(name: str) -> str:
    """The colour, as "#rrggbb", of the method with this name."""
    return f"#{COLOURS[list(METHODS).index(name) % len(COLOURS)]}"


def run_colour(run: Artifact, all_runs: Sequence[Artifact]) -> str:
    """A method's first run has the method's colour. Later ones take shades of it, but twins share theirs.

    `all_runs` are the workspace's, oldest first. A preview takes no shade away from the full run.
    """
    groups = [twins for twins in twin_groups(all_runs) if twins[0].spec.maker == run.spec.maker]
    groups = [twins for twins in groups if not previews.full_run_id(twins[0])]
    places = [place for place, twins in enumerate(groups) if run.id in {twin.id for twin in twins}]
    earlier_runs = places[0] if places else len(groups)
    hue_shift, lightness_shift = _SHADES[earlier_runs % len(_SHADES)]

    red, green, blue = bytes.fromhex(method_colour(run.spec.maker).removeprefix("#"))
    hue, lightness, saturation = colorsys.rgb_to_hls(red / 255, green / 255, blue / 255)
    hue = (hue + hue_shift) % 1
    lightness = min(max(lightness + lightness_shift, _DARKEST), _LIGHTEST)

    shade = colorsys.hls_to_rgb(hue, lightness, saturation)
    return "#" + bytes(round(channel * 255) for channel in shade).hex()
