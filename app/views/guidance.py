"""What a page says when it has nothing to show yet, and what the demo says of itself."""

import streamlit as st

from kindof.app.visit import Visit

_OWN_TEXT = "kindof corpus add mine path/to/text\nkindof build mine\nkindof serve"


def demo_notice(visit: Visit) -> None:
    if visit.is_demo:
        with st.container(horizontal=True, vertical_alignment="center"):
            st.caption(
                "This is a toy corpus, made of WordNet's definitions. Its scores are no benchmark.", width="content"
            )
            with st.popover("Use your own text", type="tertiary"):
                st.code(_OWN_TEXT, "bash")


def nothing_built(visit: Visit) -> None:
    if visit.is_demo or any(job.active for job in visit.workspace.queue.jobs()):
        st.info("The models are being trained. Each method's column appears here as soon as it is ready.")
    else:
        st.info("Nothing is built yet. Add your text and build on it, and this page fills in by itself.")
        st.code(_OWN_TEXT, "bash")
