"""The parts that pages are made of."""

from coco.explore import edition_label
from ui.address import forget, go, recall, remember, reset_with
from ui.charts import chart, events
from ui.display import downloads, header, heading, notice, section, table, tiles
from ui.inputs import (
    ALL_UP_TO,
    choice,
    edition_picker,
    editions_picker,
    in_order,
    menu,
    number,
    subset,
    text_box,
)
from ui.leads import leads_button, text_tag, word_link
from ui.markup import (
    Html,
    chips,
    edition_tag,
    meter,
    panel,
    plural,
    show,
    tag,
    word_list,
    word_tag,
)
from ui.sentences import evidence_panel
from ui.spaces import ask, classifier, current, space
from ui.uploads import encoding_picker, upload
from ui.words import Unknown, offers, word_query
from ui.work import agreed, computed, running, start_job

__all__ = [
    "ALL_UP_TO",
    "Html",
    "Unknown",
    "agreed",
    "ask",
    "chart",
    "chips",
    "choice",
    "classifier",
    "computed",
    "current",
    "downloads",
    "edition_label",
    "edition_picker",
    "edition_tag",
    "editions_picker",
    "encoding_picker",
    "events",
    "evidence_panel",
    "forget",
    "go",
    "header",
    "heading",
    "in_order",
    "leads_button",
    "menu",
    "meter",
    "notice",
    "number",
    "offers",
    "panel",
    "plural",
    "recall",
    "remember",
    "reset_with",
    "running",
    "section",
    "show",
    "space",
    "start_job",
    "subset",
    "table",
    "tag",
    "text_box",
    "text_tag",
    "tiles",
    "upload",
    "word_link",
    "word_list",
    "word_query",
    "word_tag",
]
