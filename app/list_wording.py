"""What the commands and the pages say of a term list's import and of its versions."""

from kindof.app.wording import counted
from kindof.engine.datasets.columns import examples
from kindof.engine.taxonomy.lists.versions import CHANGES, Difference
from kindof.engine.taxonomy.term_lists import TermList, version_ids


def size(listed: TermList) -> str:
    """Such as "2,359 terms with 3,434 links. Left out 1,114 obsolete concepts."."""
    facts = listed.artifact.facts
    text = counted(facts["terms"], "term")
    if facts.get("links"):
        text += f" with {counted(facts['links'], 'link')}"
    if listed.language:
        text += f", in the language {listed.language}"
    if facts.get("obsolete"):
        text += f". Left out {counted(facts['obsolete'], 'obsolete concept')}"
    return f"{text}."


def version(listed: TermList) -> list[str]:
    """How it differs from the version before, and what became of the verdicts. A first version has no lines."""
    counts = listed.artifact.facts.get("changes")
    if not counts:
        return []
    totals = ", ".join(f"{counts[change]:,} {change}" for change in CHANGES)
    lines = [f"Version {len(version_ids(listed.artifact))}: {totals}."]
    differences = listed.differences()
    for change in CHANGES:
        names = [_named(difference) for difference in differences if difference.change == change]
        if names:
            lines.append(f"{change.capitalize()}: {examples(names)}.")

    if counts["verdicts"] or counts["dormant"]:
        lines.append(
            f"Verdicts that still apply: {counts['verdicts']:,} of {counts['verdicts'] + counts['dormant']:,}."
        )
    if counts["dormant"]:
        lines[-1] += " The others name a removed concept, and come back if it does."
    return lines


def _named(difference: Difference) -> str:
    return f"{difference.before} → {difference.after}" if difference.change == "respelled" else difference.term
