"""The dashboard: `coco app`, or `streamlit run app/main.py`."""

from ui.shell import Page, run

run(
    {
        "For everyone": [
            Page("translate", "Translate", "translate", takes_word=True),
            Page("search", "Search", "search", takes_word=True),
            Page("how", "How it works", "school"),
        ],
        "For linguists": [
            Page("meanings", "Splits and mergers", "call_split", takes_word=True),
            Page("atlas", "Atlas", "public", takes_word=True),
            Page("languages", "Language map", "bubble_chart"),
            Page("concepts", "Concepts", "hub", takes_word=True),
        ],
        "For translation teams": [
            Page("review", "Review", "rate_review"),
            Page("terms", "Term check", "checklist", takes_word=True),
            Page("align", "Align", "join_inner", takes_word=True),
        ],
        "For NLP researchers": [
            Page("map", "Word map", "scatter_plot", takes_word=True),
            Page("roundtrip", "Round trip", "sync_alt", takes_word=True),
            Page("classify", "Classify", "label"),
            Page("compare", "Compare", "compare", takes_word=True),
        ],
        "Your work": [
            Page("corpus", "Your corpus", "upload_file"),
            Page("library", "Saved work", "folder_open"),
        ],
    }
)
