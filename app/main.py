"""The dashboard: `coco app`, or `streamlit run app/main.py`."""

import streamlit as st

from ui import shell

PAGES = {
    "Words": [
        ("translate", "Translate", "translate"),
        ("meanings", "Splits and mergers", "call_split"),
        ("concepts", "Concepts", "hub"),
        ("roundtrip", "Round trip", "sync_alt"),
    ],
    "Maps": [
        ("map", "Word map", "scatter_plot"),
        ("languages", "Language map", "bubble_chart"),
        ("atlas", "Atlas", "public"),
    ],
    "Sentences": [
        ("search", "Search", "search"),
        ("align", "Align", "join_inner"),
        ("review", "Review", "rate_review"),
        ("terms", "Term check", "checklist"),
        ("classify", "Classify", "label"),
    ],
    "Spaces": [
        ("corpus", "Your corpus", "upload_file"),
        ("library", "Saved spaces", "folder_open"),
        ("compare", "Compare", "compare"),
        ("how", "How it works", "school"),
    ],
}

shell.run(
    {
        group: [
            st.Page(f"views/{name}.py", title=title, icon=f":material/{icon}:") for name, title, icon in pages
        ]
        for group, pages in PAGES.items()
    }
)
