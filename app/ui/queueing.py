"""Pages are drawn two at a time, in the order asked for. All end sooner than if they fought for the cores."""

import gc
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from threading import Event

import streamlit as st
from threadpoolctl import threadpool_limits

_HELD = 0.7  # seconds, after which a slow page goes on beside the others and holds up nobody


@st.cache_resource(show_spinner=False)
def _queue() -> ThreadPoolExecutor:
    threadpool_limits(1, "blas")  # its idle threads spin, on cores that other visitors need
    gc.set_threshold(50_000)  # at the usual 700, full collections stall every visitor several times a second
    return ThreadPoolExecutor(2)


@contextmanager
def queued() -> Iterator[None]:
    begun, ended = Event(), Event()

    def hold() -> None:
        begun.set()
        ended.wait(_HELD)

    _queue().submit(hold)
    begun.wait()
    try:
        yield
    finally:
        ended.set()
