"""Downloads that are checked, then renamed into the cache, so that it never holds half a file."""

import hashlib
import ssl
from http.client import HTTPException
from pathlib import Path
from urllib.error import HTTPError
from urllib.parse import urlsplit
from urllib.request import urlopen

import truststore
from filelock import FileLock

from coco.plumbing.atomic import new_file
from coco.plumbing.errors import CocoError
from coco.plumbing.paths import home
from coco.plumbing.progress import track

GITHUB = "https://raw.githubusercontent.com"
TIMEOUT = 10  # seconds of silence from the server
_MEGABYTE = 1 << 20


class NotOnServer(CocoError):
    """The server answered that it has no such file."""


def cache_folder(name: str) -> Path:
    return home() / "datasets" / name


def locked(path: Path) -> FileLock:
    """The lock to hold while making `path`, so that two processes fetch it once."""
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise CocoError(f"Could not write {path.parent}: {error.strerror}. Set COCO_HOME.") from error
    return FileLock(path.with_name(f".{path.name}.lock"))


def download(url: str, target: Path, sha256: str | None = None) -> Path:
    """Fetch `url` to `target`, unless it is there already. Without `sha256`, only the length is checked."""
    if not target.is_file():
        with locked(target):
            if not target.is_file():
                with new_file(target) as new:
                    _save(url, new)
                    if sha256:
                        check_sha256(new, sha256, url)
    return target


def check_sha256(path: Path, expected: str, origin: str) -> None:
    with path.open("rb") as file:
        if hashlib.file_digest(file, "sha256").hexdigest() != expected:
            raise CocoError(f"The download of {origin} has the wrong checksum, so it was thrown away.")


def _save(url: str, path: Path) -> None:
    try:
        response = urlopen(url, timeout=TIMEOUT, context=truststore.SSLContext(ssl.PROTOCOL_TLS_CLIENT))
    except HTTPError as error:
        kind = NotOnServer if error.code == 404 else CocoError
        raise kind(f"Could not download {url}: the server answered {error.code} {error.reason}.") from error
    except (OSError, HTTPException) as error:
        if isinstance(cause := getattr(error, "reason", error), ssl.SSLCertVerificationError):
            raise CocoError(
                f"The certificate of {urlsplit(url).netloc} is not trusted ({cause.verify_message}). If your "
                "network inspects traffic, add its certificate to the system's. Check the date, too."
            ) from error
        raise CocoError(
            f"Could not reach {urlsplit(url).netloc} for {path.name}: check your network connection."
        ) from error
    cut = CocoError(f"The connection was cut while downloading {url}, so try again.")

    def block() -> bytes:
        try:
            return response.read(_MEGABYTE)
        except (OSError, HTTPException) as error:
            raise cut from error

    with response, path.open("wb") as file:
        if response.headers.get_content_type() == "text/html":
            raise CocoError(f"{url} gave a web page in place of the file: does your network want a log-in?")
        size = response.length
        file.writelines(
            track(iter(block, b""), f"Downloading {path.name} (MB)", size and -(-size // _MEGABYTE))
        )
        if size is not None and file.tell() != size:
            raise cut
