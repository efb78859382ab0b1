"""What takes up the disk, and deleting it after a confirmation that names what else goes."""

import time

import streamlit as st

from kindof.app.api.frames import changed_settings
from kindof.app.state.session import Session
from kindof.app.views.data import forms as data_forms
from kindof.app.views.widgets.components import escaped
from kindof.app.wording import counted
from kindof.engine.runs.run import run_title
from kindof.engine.store.artifacts import Artifact
from kindof.engine.workspace import removal
from kindof.engine.workspace.graders import find_system
from kindof.engine.workspace.library import Library, Named
from kindof.jobs.plans import builds

_HEADINGS = {
    "corpora": "Corpora",
    "golds": "Gold sets",
    "pairs": "Pair sets",
    "lists": "Term lists",
    "models": "Vector files",
    "runs": "Runs",
    "graders": "Trained on pair sets",
}
_NAMED: dict[str, Named] = {
    "corpora": "corpora",
    "golds": "golds",
    "pairs": "pairs",
    "lists": "lists",
    "models": "vectors",
}
_SIZES = {
    "corpora": "{words:,} words in {sentences:,} sentences",
    "golds": "{validation:,} validation and {test:,} test terms",
    "pairs": "{train:,} train, {validation:,} validation and {test:,} test pairs",
    "lists": "{terms:,} terms",
    "models": "{words:,} words, {dim} dimensions",
}


def section(session: Session) -> None:
    library = session.library
    used = removal.disk_use(library)
    st.markdown(f"The workspace takes **{_bytes(removal.folder_size(library.store.root))}**.")
    for kind, heading in _HEADINGS.items():
        if rows := [(artifact, size) for artifact, size in used if artifact.spec.kind == kind]:
            note = " &nbsp; :gray[:small[A shared model is counted under each of its runs.]]" if kind == "runs" else ""
            st.markdown(f"**{heading}**{note}")
            with st.container(border=True, gap="xxsmall"):
                for artifact, size in rows:
                    _row(session, artifact.id, _title(library, artifact), _details(library, artifact), size)
    if size := removal.plan_removal(library, None, _busy(session)).size:
        with st.container(border=True):
            _row(
                session, None, "Leftovers", "Checkpoints of cancelled work, unused models and unreadable folders", size
            )


def _row(session: Session, target: str | None, title: str, details: str, size: int) -> None:
    with st.container(key=f"stored-{target}"):
        name, about, amount, action = st.columns([4, 6, 1.2, 1.2], vertical_alignment="center")
    name.markdown(escaped(title))
    about.markdown(f":gray[{escaped(details)}]")
    amount.markdown(_bytes(size), text_alignment="right")
    if action.button("Delete", key=f"delete {target}", type="tertiary", icon=":material/delete:", width="stretch"):
        _confirm(session, target, title)


@st.dialog("Delete for good?")
def _confirm(session: Session, target: str | None, title: str) -> None:
    with data_forms.problems(st.container()):
        plan = removal.plan_removal(session.library, target, _busy(session))
        st.markdown(f"Deleting **{escaped(title)}** frees {_bytes(plan.size)}.")
        runs = [_title(session.library, run) for run in reversed(plan.runs) if run.id != target]
        _listed(f"It also deletes {counted(len(runs), 'run')} built on it:", runs)
        trained = dict.fromkeys(_title(session.library, grader) for grader in reversed(plan.graders))
        _listed("It also deletes these trained systems:", [name for name in trained if name != title])
        _listed("These saved comparisons are kept, but lose what is deleted:", plan.comparisons)
        if target and session.library.catalog.journal(target):
            st.markdown("**All the verdicts on this list are deleted too.** Export its taxonomy first to keep them.")
        _listed("It also deletes these unreadable folders:", [f"{one.parent.name}/{one.name}" for one in plan.damaged])
        if plan.checkpoints:
            st.markdown("The checkpoints of all cancelled work go too. If you resume it, its training starts again.")
        with st.container(horizontal=True, horizontal_alignment="right"):
            kept, deleted = st.button("Keep"), st.button("Delete", type="primary")
        if deleted:
            removal.remove(session.library, target, _busy(session))
        if kept or deleted:
            st.rerun()


def _listed(lead: str, names: list[str]) -> None:
    if names:
        st.markdown("\n- ".join([lead, *map(escaped, names)]))


def _busy(session: Session) -> removal.Busy:
    return builds.in_use(session.library, session.queue.jobs())


def _title(library: Library, artifact: Artifact) -> str:
    if artifact.spec.kind == "runs":
        return f"{run_title(artifact)} on {library.name_of('corpora', artifact.spec.inputs['corpus'])}"
    if artifact.spec.kind == "graders":
        pairs_id = artifact.spec.inputs["pairs"]
        names = (name for name, ids in library.variant_ids(pairs_id).items() if artifact.id in ids)
        return f"{next(names, find_system(artifact.spec.maker).title)} on {library.name_of('pairs', pairs_id)}"
    return library.name_of(_NAMED[artifact.spec.kind], artifact.id)


def _details(library: Library, artifact: Artifact) -> str:
    if artifact.spec.kind in _SIZES:
        return _SIZES[artifact.spec.kind].format(**artifact.facts)
    roles: dict[str, Named] = {"gold": "golds"}
    inputs = [library.name_of(roles[role], found) for role, found in artifact.spec.inputs.items() if role in roles]
    built = time.strftime("Built %d %b %Y at %H:%M", time.localtime(artifact.created))
    given = [*inputs, *filter(None, [changed_settings(library, artifact)])]
    return f"{built} with {', '.join(given)}" if given else built


def _bytes(size: int) -> str:
    unit, scale = ("GB", 1e9) if size >= 1e9 else ("MB", 1e6) if size >= 1e6 else ("kB", 1e3)
    return f"{size / scale:,.{int(scale > 1e3)}f} {unit}"
