"""What surrounds every page: the style, the sidebar, the first start, and errors as plain messages."""

import logging
from pathlib import Path
from typing import Any

import streamlit as st

from backend.tasks import train_space
from coco import CocoError
from coco.methods import DEFAULT
from ui import address, spaces, work
from ui.display import notice
from ui.inputs import Unknown, offers
from ui.markup import show, tag
from ui.turns import turn

HERE = Path(__file__).parent
DEMO = "bible"


def run(groups: dict[str, list[Any]]) -> None:
    """Run the page that the visitor chose from `groups` of `st.Page`s."""
    st.set_page_config(page_icon=str(HERE / "icon.svg"), layout="wide", initial_sidebar_state=250)
    page = st.navigation(groups, expanded=True)
    st.set_page_config(f"{page.title} · Coco")
    st.logo(str(HERE / "logo.svg"), size="large", icon_image=str(HERE / "icon.svg"))
    st.html(HERE / "style.css")
    address.read(page.title)
    if target := st.session_state.pop("_open", None):
        st.switch_page(f"views/{target}.py")
    training_shown = page.url_path == "corpus"
    try:
        with turn():
            spaces.sidebar()
            page.run()
    except spaces.NoSpace:
        training_shown = True
        _first_start()
    except Unknown as unknown:
        notice(str(unknown), "warning")
        offers(unknown.offers, unknown.close)
    except (CocoError, OSError) as error:
        notice(str(error), "warning")
    except Exception:
        logging.getLogger("coco").exception("The page %s failed", page.title)
        notice("Coco itself went wrong on this page. The terminal has the details.", "warning fault")
    if not training_shown:
        spaces.follow_training()
    address.write()


def _train_demo() -> Any:
    arguments = {"source": DEMO, "reading": {}, "name": f"{DEMO}-{DEFAULT}", "method": DEFAULT}
    return work.start_training("Learning the demo space", train_space, **arguments)


def _first_start() -> None:
    story = (
        "Coco learns one word space for many languages from nothing but parallel text. To give you"
        " something to explore, it is fetching the New Testament in 13 languages and learning from that."
        " This happens once, and the app works offline afterwards."
    )
    show(tag("div", "welcome", tag("h2", "", "Welcome to Coco"), tag("p", "", story)))
    with work.board().lock:
        earlier = [job for job in work.board().training if job.arguments["source"] == DEMO]
        job = earlier[-1] if earlier else _train_demo()
    if job.active:
        work.watch(job, "demo")
    elif job.state == "done" and spaces.all_spaces():
        st.rerun()
    else:
        notice(job.error or "There is no space to explore yet.", "warning" if job.error else "info")
        st.button("Learn the demo space", key="demo", type="primary", on_click=_train_demo)
    with st.container(horizontal=True):
        st.page_link("views/how.py", label="Meanwhile, see how it works", icon=":material/school:")
        st.page_link("views/corpus.py", label="Or bring your own corpus", icon=":material/upload_file:")
