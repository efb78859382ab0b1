import re

import pandas as pd
import pytest

from kindof.app.panels.sheets import at_steps

# Figures with more than digits in them: "45%", "1,234", "−3", "12.3 ± 1.1", "4–7", "3 of 9", "41.7 (25–58)", "< 0.001".
FIGURES_AS_TEXT = re.compile(r"(?=.*\d)([\d\s.,%±()<+–−/-]|to|of)+")


def tables_in(panels):
    for panel in panels:
        if "sheet" in panel:
            yield panel
        yield from tables_in(panel.get("panels", []))


@pytest.fixture(scope="session")
def downloads():
    """By name, what the panels' tables download as. It checks the rules that hold for them all."""

    def read(panels, columns):
        steps = {column.run.id: column.step() for column in columns}
        frames = {}
        for panel in tables_in(panels):
            name = panel.get("name", panel["title"])
            context = panel.get("context", {})
            headings = [*panel["sheet"]["headings"], *context]
            rows = [[*at_steps(values, steps), *context.values()] for values in panel["sheet"]["rows"]]

            assert len(name.split()) > 1, name
            assert name not in frames
            assert all(headings), name
            assert len({heading.casefold() for heading in headings}) == len(headings), name
            for heading, values in zip(headings, zip(*rows, strict=True), strict=False):
                texts = [value for value in values if isinstance(value, str)]
                assert not any(map(FIGURES_AS_TEXT.fullmatch, texts)), (name, heading)
                assert not (texts and any(isinstance(value, int | float) for value in values)), (name, heading)
            frames[name] = pd.DataFrame(rows, columns=headings)
        return frames

    return read
