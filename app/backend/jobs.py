"""Long work in a child process, so that it can be cancelled at once and never holds up its caller."""

import json
import shutil
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Callable
from contextlib import AbstractContextManager, nullcontext, suppress
from pathlib import Path
from typing import Any

from coco import home

GRACE = 2  # seconds in which a cancelled child may tidy up
_START = "import sys; sys.path.append(sys.argv[1]); from backend.worker import main; main()"


def name_of(function: Callable) -> str:
    """The name by which a child process finds `function`."""
    return f"{function.__module__}:{function.__name__}"


class Job:
    """Runs `task(scratch_folder, **arguments)`. Arguments and result are JSON values.

    `state` goes from "waiting" (for its turn in `queue`, a lock) to "running", and ends as "done", "failed"
    or "cancelled". `record(job)` is called as it starts and as it ends. The scratch folder is always removed.
    """

    def __init__(
        self,
        title: str,
        task: Callable,
        queue: AbstractContextManager | None = None,
        record: Callable[["Job"], None] = lambda job: None,
        /,
        **arguments: Any,
    ) -> None:
        self.id, self._record = f"{time.time_ns():x}", record
        self.title, self.task, self.arguments = title, task, arguments
        self.state, self.started = "waiting", time.monotonic()
        self.step: tuple[str, int, int | None] = ("Waiting for another job to end", 0, None)
        self.result: Any = None
        self.error = ""
        self._child: subprocess.Popen[str] | None = None
        self._lock = threading.Lock()
        self._thread = threading.Thread(target=self._run, args=[queue or nullcontext()], daemon=True)
        record(self)
        self._thread.start()

    @property
    def active(self) -> bool:
        return self.state in ("waiting", "running")

    def settled(self) -> bool:
        """Whether it has ended, and the end is recorded."""
        with self._lock:
            return not self.active

    def wait(self, seconds: float | None = None) -> None:
        self._thread.join(seconds)

    def cancel(self) -> None:
        with self._lock:
            if not self.active:
                return
            self.state = "cancelled"
            self._record(self)
            if self._child and self._child.stdin:
                self._child.stdin.close()  # the child stops when its input ends, as it does if we die
                last_resort = threading.Timer(GRACE + 1, self._child.kill)
                last_resort.daemon = True
                last_resort.start()

    def _run(self, queue: AbstractContextManager) -> None:
        outcome = {"error": "The work stopped unexpectedly, perhaps for lack of memory."}
        try:
            with queue:
                (home() / "work").mkdir(parents=True, exist_ok=True)
                scratch = tempfile.mkdtemp(dir=(home() / "work").absolute())
                try:
                    outcome = self._follow(scratch) or outcome
                finally:
                    shutil.rmtree(scratch, ignore_errors=True)
        except OSError as error:
            outcome = {"error": f"The work could not start: {error}."}
        finally:
            with self._lock:
                if self.active:
                    self.result, self.error = outcome.get("result"), outcome.get("error", "")
                    self.state = "failed" if self.error else "done"
                    self._record(self)

    def _follow(self, scratch: str) -> dict[str, Any] | None:
        """Start the child and read its reports. The last is its outcome."""
        with self._lock:
            if not self.active:
                return None
            self.state, self.started, self.step = "running", time.monotonic(), ("Starting", 0, None)
            command = [sys.executable, "-P", "-c", _START, str(Path(__file__).parents[1])]
            child = self._child = subprocess.Popen(
                command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True
            )
            assert child.stdin and child.stdout
            with suppress(BrokenPipeError):
                print(json.dumps([name_of(self.task), scratch, self.arguments]), file=child.stdin, flush=True)
        outcome = None
        with child:
            for line in child.stdout:
                if not line.endswith("\n"):  # the child died in mid-sentence
                    break
                report = json.loads(line)
                if "step" in report:
                    self.step = tuple(report["step"])
                else:
                    outcome = report
        return outcome
