"""The parts that pages are made of."""

from coco.explore.names import edition_label
from ui.address import recall, remember
from ui.charts import chart, events
from ui.display import downloads, header, heading, notice, progress, section, table, tiles
from ui.inputs import (
    choice,
    edition_picker,
    editions_picker,
    menu,
    number,
    saved_upload,
    subset,
    text_box,
    word_query,
)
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
from ui.spaces import ask, current, space
from ui.work import agreed, computed

__all__ = [
    "Html",
    "agreed",
    "ask",
    "chart",
    "chips",
    "choice",
    "computed",
    "current",
    "downloads",
    "edition_label",
    "edition_picker",
    "edition_tag",
    "editions_picker",
    "events",
    "evidence_panel",
    "header",
    "heading",
    "menu",
    "meter",
    "notice",
    "number",
    "panel",
    "plural",
    "progress",
    "recall",
    "remember",
    "saved_upload",
    "section",
    "show",
    "space",
    "subset",
    "table",
    "tag",
    "text_box",
    "tiles",
    "word_list",
    "word_query",
    "word_tag",
]
