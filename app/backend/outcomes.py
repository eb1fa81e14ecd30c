"""How each job that makes saved work ended. An outcome stays on disk until somebody has dismissed it."""

import json
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from backend.jobs import Job
from coco import home


class Outcome(NamedTuple):
    job: str  # its id
    title: str
    done: bool
    message: str
    go: dict[str, str] = {}  # noqa: RUF012  # the view that opens the result
    notes: list[str] = []  # noqa: RUF012


def _file(job: str) -> Path:
    return home().absolute() / "outcomes" / f"{job}.json"


def record(job: Job) -> None:
    """Write down how a job ended or, while it runs, what to say if the app never sees it end."""
    if job.state == "done":
        outcome = Outcome(job.id, job.title, True, **job.result)
    else:
        cause = "The app was closed before it ended." if job.active else job.error or "Cancelled."
        outcome = Outcome(job.id, job.title, False, f"{cause} Your saved work is as it was.")
    file = _file(job.id)
    with suppress(OSError):  # a full disk, which the job itself reports
        if not outcome.message:
            return dismiss(outcome)
        file.parent.mkdir(parents=True, exist_ok=True)
        file.with_suffix(".new").write_text(json.dumps(outcome._asdict()))
        file.with_suffix(".new").replace(file)


def outcomes() -> Iterator[Outcome]:
    """The outcomes that nobody has dismissed, oldest first."""
    for file in sorted(_file("").parent.glob("*.json")):
        with suppress(OSError, ValueError, TypeError):
            yield Outcome(**json.loads(file.read_text()))


def dismiss(outcome: Outcome) -> None:
    _file(outcome.job).unlink(missing_ok=True)
