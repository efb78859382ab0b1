"""Commands that open the dashboard."""

import os
import socket
from pathlib import Path
from typing import Annotated

from typer import BadParameter, Option

from kindof.app.cli.options import Folder, open_workspace

Port = Annotated[int | None, Option(min=1, max=65535, help="By default the first free one from 8501.")]
ResetToken = Annotated[bool, Option("--reset-token", help="Make a new token, which ends your old links.")]


def demo(port: Port = None, browser: bool = True, reset_token: ResetToken = False, workspace: Folder = None) -> None:
    """Build the demo in the background and open the dashboard."""
    _launch(workspace, port, browser, reset_token, demo=True)


def serve(
    port: Port = None,
    browser: bool = True,
    reset_token: ResetToken = False,
    share: Annotated[bool, Option("--share", help="Listen on the network, and print links with tokens.")] = False,
    sentences: Annotated[bool, Option("--sentences", help="With --share: visitors see corpus sentences.")] = False,
    host_name: Annotated[str | None, Option(help="With --share: this machine's name or address in links.")] = None,
    workspace: Folder = None,
) -> None:
    """Open the dashboard. Only you can connect, unless you share it."""
    if (sentences or host_name) and not share:
        raise BadParameter("--sentences and --host-name go with --share.")
    shared_as = (host_name or socket.gethostname()) if share else None
    _launch(workspace, port, browser, reset_token, shared_as=shared_as, sentences=sentences)


def _launch(
    workspace: Path | None,
    port: int | None,
    browser: bool,
    reset_token: bool,
    *,
    demo: bool = False,
    shared_as: str | None = None,
    sentences: bool = False,
) -> None:
    # numpy's threads spin long after each small product, at other visitors' cost. This must precede its import.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    from kindof.app.server import launch

    launch.serve(
        open_workspace(workspace),
        port,
        open_browser=browser,
        reset_token=reset_token,
        demo=demo,
        shared_as=shared_as,
        sentences=sentences,
    )
