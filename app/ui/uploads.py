"""Uploaders whose files last across pages, reloads and restarts."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import streamlit as st

from backend import uploads
from coco import CocoError
from ui import address
from ui.inputs import menu
from ui.markup import plural, show, tag, word_list
from ui.work import board

NAMED = 6  # files
ENCODINGS = {
    "utf-8": "Unicode (UTF-8)",
    "utf-16": "Unicode (UTF-16)",
    "cp1252": "Western European (cp1252)",
    "cp1250": "Central European (cp1250)",
    "cp1251": "Cyrillic (cp1251)",
    "koi8-r": "Cyrillic (KOI8-R)",
    "cp1253": "Greek (cp1253)",
    "cp1254": "Turkish (cp1254)",
    "cp1255": "Hebrew (cp1255)",
    "cp1256": "Arabic (cp1256)",
    "cp1257": "Baltic (cp1257)",
    "cp1258": "Vietnamese (cp1258)",
    "cp874": "Thai (cp874)",
    "gb18030": "Simplified Chinese (GB 18030)",
    "cp950": "Traditional Chinese (Big5)",
    "cp932": "Japanese (Shift JIS)",
    "euc-jp": "Japanese (EUC-JP)",
    "cp949": "Korean (cp949)",
    "mac-roman": "Western European (Mac)",
}


def upload(
    label: str, key: str, types: Sequence[str] | None = None, several: bool = False, **options: Any
) -> list[Path]:
    """The files that were last given to the uploader `key`, on this visit or an earlier one.

    Their folder holds nothing else and is named for their content, so a path can be a setting of `computed`.
    """
    setting, problem = f"upload-{key}", f"_refused-{key}"

    def held() -> list[Path]:
        name = address.recall(setting)
        return [] if name == "none" else uploads.stored(key, name)

    def replace(given: Sequence[Any]) -> None:
        old = held()
        try:
            name = uploads.store(key, given) if given else "none"
        except (CocoError, OSError) as error:
            st.session_state[problem] = error
            return
        st.session_state.pop(problem, None)
        address.remember({setting: name})
        if old and old[0].parent.name != name:
            reading = [
                job for job in board().jobs() if job.active and old[0].parent.name in str(job.arguments)
            ]
            for job in set(reading) - set(board().runs):
                job.cancel()
            uploads.remove(old, in_use=any(job.active for job in reading))

    def changed() -> None:
        given = st.session_state[key]
        replace(given if several else [given] if given else [])

    given = st.file_uploader(
        label, types, accept_multiple_files=several, key=key, on_change=changed, **options
    )
    if given and problem in st.session_state:
        raise st.session_state[problem]
    files = held()
    if files and not given:
        names = word_list(file.name for file in files[:NAMED])
        more = f" and {plural(len(files) - NAMED, 'other')}" if files[NAMED:] else ""
        with st.container(horizontal=True, vertical_alignment="center"):
            show(tag("div", "uploaded", tag("span", "quiet", "Uploaded: "), *names, more))
            st.button("Remove", key=f"remove-{key}", icon=":material/close:", on_click=replace, args=([],))
    return files


def encoding_picker(key: str = "encoding", **options: Any) -> str:
    """The encoding that an upload was saved in."""
    return menu("Encoding", list(ENCODINGS), key, "utf-8", ENCODINGS.__getitem__, **options)
