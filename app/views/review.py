from typing import Any

import streamlit as st

import ui
from coco import CocoError, Space
from coco.explore import foreign_edition, reviews
from ui import tag
from ui.findings import decided, file_button, findings, marked_text
from ui.markup import isolated

ui.header(
    "Review",
    "The sentences of an edition that differ most from the other editions, each with the reason."
    " A free translation may be listed and still be right: mark it as fine.",
)
space = ui.space()
if len(space.editions) < 2:
    raise CocoError("This page needs a second edition.")
english = reviews.usual_beside(space.corpus, "")
newest = space.settings.get("added") or [foreign_edition(space.others(english), english)]
columns = st.columns([3, 3, 3, 2])
with columns[0]:
    edition = ui.edition_picker(space, "Edition to review", "to", default=newest[-1])
with columns[1]:
    beside = ui.edition_picker(
        space, "Beside", "from", space.others(edition), reviews.usual_beside(space.corpus, edition)
    )

review = reviews.with_decisions(space, ui.ask(Space.review, edition, beside))
suspects = reviews.open_suspects(review)
# A sentence keeps its place for the rest of the visit, so that a slip of the hand can be undone.
by_score = review.sort_values(["score", "id"], ascending=[False, True])
recent = by_score.id.isin(decided(edition))
listed = by_score[(by_score.problem != "") & (~by_score.fine | recent)]
groups = {"all": ("All to look at", listed)}
groups |= {problem: (title, listed[listed.problem == problem]) for problem, title in reviews.PROBLEMS.items()}
groups["fine"] = "Marked as fine", by_score[by_score.fine | recent]
offered = [key for key, (_, rows) in groups.items() if len(rows) or key == "all"]


def caption(key: str) -> str:
    title, rows = groups[key]
    return f"{title} · {(rows.fine == (key == 'fine')).sum():,}"


with columns[2]:
    shown = ui.menu("Show", offered, "problem", "all", caption)
with columns[3]:
    place = ui.text_box("Only in", "place", placeholder="MRK 10, or an ID", max_chars=100).strip()
rows = groups[shown][1]
if place:
    rows = reviews.at_place(space.corpus, review, rows, place)

with st.container(horizontal=True, vertical_alignment="center"):
    marked = f", and {review.fine.sum():,} marked as fine" if review.fine.any() else ""
    ui.show(
        tag("div", "quiet", f"{len(suspects):,} of {ui.plural(len(review), 'sentence')} to look at{marked}.")
    )
    stem = f"review-{edition}"
    file_button("Web page", lambda: reviews.review_bytes(review, ".html"), f"{stem}.html")
    file_button("Excel", lambda: reviews.review_bytes(review, ".xlsx"), f"{stem}.xlsx")
    file_button("Corpus without them", lambda: reviews.cleaned_zip(space.corpus, review), "cleaned.zip")
    st.page_link("views/corpus.py", label="Add a draft", icon=":material/upload_file:")


def draw(row: Any) -> ui.Html:
    problem = tag(
        "span", "badge" if row.problem else "badge good", reviews.PROBLEMS.get(row.problem, "Nothing found")
    )
    title = tag("div", "", tag("b", "", ui.word_tag(row.reference)), " ", problem, " ", isolated(row.detail))
    ours = marked_text(edition, row.text, row.marked, "other")
    theirs = marked_text(row.beside, row.beside_text, row.beside_marked, "hit")
    return tag("div", "", title, tag("div", "sides", ours, theirs))


if rows.empty:
    ui.notice(f"Nothing is listed in “{place}”." if place else "There is nothing to look at.", "success")
findings(rows, edition, draw, lambda row: "", f"review-{edition}-{shown}-{place}", 10)
