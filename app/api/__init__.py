"""kindof from Python. The command line and the dashboard make the same calls, and only lay out the results.

workspace = Workspace("my-workspace")
workspace.add_corpus("abstracts", "abstracts.txt.gz")
workspace.build("abstracts")
workspace.query("asthma", corpus="abstracts")
"""

from kindof.app.api.querying import score
from kindof.app.api.workspace import Workspace
from kindof.engine.errors import KindofError
from kindof.engine.runs.filters import PAPER_FILTERS, Filters

__all__ = ["PAPER_FILTERS", "Filters", "KindofError", "Workspace", "score"]
