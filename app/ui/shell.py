"""What surrounds every page: the style, the sidebar, jobs, the first start, and errors as plain messages."""

import logging
from pathlib import Path
from typing import NamedTuple

import streamlit as st

from backend.jobs import Job
from backend.tasks import train_demo
from coco import CocoError, default_edition, explore
from ui import address, leads, spaces, work
from ui.display import notice, progress
from ui.markup import show, tag
from ui.queueing import queued
from ui.words import Unknown, offers

HERE = Path(__file__).parent
VIEWS = HERE.parent / "views"
DEMO = "bible"


class Page(NamedTuple):
    """The script `views/NAME.py`, with `NAME.css` and `NAME.js` beside it if it needs them."""

    name: str
    title: str
    icon: str
    takes_word: bool = False


def run(groups: dict[str, list[Page]]) -> None:
    """Run the page that the visitor chose."""
    st.set_page_config(page_icon=str(HERE / "icon.svg"), layout="wide", initial_sidebar_state=250)
    pages = {page.title: page for group in groups.values() for page in group}
    script = st.navigation({name: list(map(_script, group)) for name, group in groups.items()}, expanded=True)
    page = pages[script.title]
    st.set_page_config(f"{page.title} · Coco")
    st.logo(str(HERE / "logo.svg"), size="large", icon_image=str(HERE / "icon.svg"))
    address.read(page.name)
    work.follow()
    with st.container(key="unseen"):
        _dress(page, [other.name for other in pages.values()])
        leads.menu({other.name: other.title for other in pages.values() if other.takes_word})
    corner, demo = st.container(key="corner"), None
    try:
        with queued(), progress(corner):
            spaces.sidebar()
            script.run()
    except spaces.NoSpace:
        demo = _first_start()
    except Unknown as unknown:
        notice(str(unknown), "warning")
        offers(unknown.offers, unknown.close)
    except (CocoError, OSError) as error:
        notice(str(error), "warning")
    except Exception:
        logging.getLogger("coco").exception("The page %s failed", page.title)
        notice("Coco itself went wrong on this page. The app's log has the details.", "warning fault")
    _prepare_demo_map()
    with corner:
        work.show_runs(but=demo)
    address.write()


def _script(page: Page) -> st.Page:
    return st.Page(f"views/{page.name}.py", title=page.title, icon=f":material/{page.icon}:")


def _dress(page: Page, names: list[str]) -> None:
    """Load the shared style and script, and the page's own."""
    sheets = [file for file in (HERE / "style.css", VIEWS / f"{page.name}.css") if file.exists()]
    st.html(f"<style>{''.join(file.read_text(encoding='utf-8') for file in sheets)}</style>")
    for file in (HERE / "shell.js", VIEWS / f"{page.name}.js"):
        if file.exists():
            code = file.read_text(encoding="utf-8")
            mount = st.components.v2.component(f"script_{file.stem}", js=code, isolate_styles=False)
            mount(key=f"script-{file.stem}", data={"pages": names})


def _train_demo() -> Job:
    return work.start_job("Learning the demo space", train_demo, source=DEMO)


def _prepare_demo_map() -> None:
    """Lay out the new demo's word map while the visitor looks at other pages."""
    for job in work.board().runs:
        if (
            job.task is train_demo
            and job.result
            and (saved := spaces.all_spaces().get(job.result["go"]["space"]))
        ):
            work.prepare(
                saved, "Laying out the map", explore.word_map, editions=[default_edition(saved.editions)]
            )


def _first_start() -> Job:
    story = (
        "Coco learns one word space for many languages from nothing but parallel text. To give you"
        " something to explore, it is fetching the New Testament in 13 languages and a small English model,"
        " and learning from them."
        " This happens once, and the app works offline afterwards."
    )
    show(tag("div", "welcome", tag("h2", "", "Welcome to Coco"), tag("p", "", story)))
    with work.board().lock:
        earlier = [job for job in work.board().runs if job.task is train_demo]
        job = earlier[-1] if earlier else _train_demo()
    if job.active:
        work.watch(job, "demo")
    elif job.state == "done" and spaces.all_spaces():
        st.rerun()
    else:
        notice(job.error or "There is no space to explore yet.", "warning" if job.error else "info")
        if st.button("Learn the demo space", key="demo", type="primary"):
            _train_demo()
            st.rerun()
    with st.container(horizontal=True):
        st.page_link("views/how.py", label="Meanwhile, see how it works", icon=":material/school:")
        st.page_link("views/corpus.py", label="Or bring your own corpus", icon=":material/upload_file:")
    return job
