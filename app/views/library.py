from datetime import datetime

import streamlit as st

import ui
from backend.library import Saved, delete
from coco.corpus.languages import language_name
from coco.plumbing.paths import library
from ui import tag
from ui.spaces import all_spaces, method_name

NAMED = 14  # languages on a card


def describe(saved: Saved) -> ui.Html:
    if saved.problem:
        return tag("div", "", ui.heading(saved.name), tag("div", "notice warning", saved.problem))
    facts = [
        method_name(saved.method),
        ui.plural(len(saved.editions), "edition"),
        ui.plural(saved.sentences, "sentence"),
        f"{saved.size / 1e6:,.1f} MB",
        f"saved {datetime.fromtimestamp(saved.time):%d %b %Y, %H:%M}",
    ]
    names = sorted(set(map(language_name, saved.editions)))
    languages = ", ".join(names[:NAMED]) + (f" and {len(names) - NAMED:,} more" if names[NAMED:] else "")
    credit = tag("div", "small quiet", saved.credit)
    return tag("div", "", ui.heading(saved.name, " · ".join(facts)), tag("div", "small", languages), credit)


ui.header(
    "Saved spaces",
    "Every space that you train is kept on this computer. Open one to explore it on the other pages.",
)
spaces = all_spaces()
if not spaces:
    ui.notice("There are no saved spaces yet.")
for saved in reversed(spaces.values()):
    with st.container(border=True, horizontal=True, vertical_alignment="center"):
        ui.show(describe(saved))
        if st.button("Open", key=f"open-{saved.name}", type="primary", disabled=bool(saved.problem)):
            ui.remember({"space": saved.name})
            st.switch_page("views/translate.py")
        if saved.folder.parent == library() and saved.time:
            with st.popover("Delete", key=f"ask-{saved.name}"):
                ui.show(tag("p", "", f"Delete {saved.name} for good?"))
                if st.button("Yes, delete it", key=f"delete-{saved.name}"):
                    delete(saved)
                    ui.remember({"space": ""} if saved == ui.current() else {})
                    st.rerun()
st.page_link("views/corpus.py", label="Train another", icon=":material/add:")
ui.show(tag("p", "quiet small", f"They are in {library()}. A space that you copy there appears here too."))
