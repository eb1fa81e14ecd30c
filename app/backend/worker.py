"""The child process of a `Job`: one order comes in, and lines of JSON go out."""

import _thread
import json
import os
import pkgutil
import shutil
import signal
import threading
import time
import traceback
from contextlib import suppress
from pathlib import Path
from typing import IO, Any

import psutil

from backend.jobs import GRACE
from coco import CocoError, reporting


def _stop_when_ended(orders: IO[str], scratch: str) -> None:
    orders.read()
    for child in psutil.Process().children(recursive=True):
        with suppress(psutil.Error):
            child.kill()
    _thread.interrupt_main()
    time.sleep(GRACE)
    shutil.rmtree(scratch, ignore_errors=True)
    os._exit(1)


def main() -> None:
    # Take both pipes for ourselves, so that what a library reads or prints cannot disturb them.
    orders, reports = os.fdopen(os.dup(0)), os.fdopen(os.dup(1), "w")
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    signal.signal(signal.SIGINT, signal.default_int_handler)
    task, scratch, arguments = json.loads(orders.readline())
    threading.Thread(target=_stop_when_ended, args=[orders, scratch], daemon=True).start()
    last_label, last_time = "", 0.0

    def report(**content: Any) -> None:
        print(json.dumps(content), file=reports, flush=True)

    def step(label: str, done: int, total: int | None) -> None:
        nonlocal last_label, last_time
        if label != last_label or time.monotonic() > last_time + 0.2:
            last_label, last_time = label, time.monotonic()
            report(step=[label, done, total])

    try:
        with reporting(step):
            report(result=pkgutil.resolve_name(task)(Path(scratch), **arguments))
    except (KeyboardInterrupt, BrokenPipeError):
        pass
    except (CocoError, OSError) as error:
        report(error=str(error).replace(f"{scratch}{os.sep}", ""))
    except MemoryError:
        report(error="Out of memory. Try fewer editions or sentences.")
    except Exception as error:
        traceback.print_exc()
        report(error=f"Coco itself went wrong ({type(error).__name__}). The app's log has the details.")
    finally:
        shutil.rmtree(scratch, ignore_errors=True)
        os._exit(0)  # without waiting for threads that are still computing
