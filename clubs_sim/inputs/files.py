"""Reading text as people save it, and writing files without ever leaving half of one."""

import codecs
import errno
import io
import os
import secrets
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO

from clubs_sim.inputs.errors import InputError, argument, quoted

PathLike = str | os.PathLike[str]

FILE_FORMATS = {".json": "json", ".csv": "csv", ".txt": "text", ".md": "markdown", ".html": "html"}
PICTURE_KINDS = (".png", ".svg", ".pdf")
MAX_LINE_CHARS = 1_000_000  # the longest hand that the rules allow takes about a fifth of this
_MAX_PATH_BYTES = 4096

_BYTE_ORDER_MARKS = {
    codecs.BOM_UTF32_LE: "utf-32",
    codecs.BOM_UTF32_BE: "utf-32",
    codecs.BOM_UTF16_LE: "utf-16",
    codecs.BOM_UTF16_BE: "utf-16",
}


def parse_path(value: object, name: str) -> Path:
    """The file that a user gave as the argument `name`, with `~` expanded."""
    try:
        text = os.fsdecode(value) if isinstance(value, str | bytes | os.PathLike) else ""
        is_name = 0 < len(os.fsencode(text)) <= _MAX_PATH_BYTES and "\0" not in text
    except (TypeError, UnicodeError):
        is_name = False
    if not is_name:
        raise InputError(f"{argument(name)} must be the name of a file, not {quoted(value)}")
    path = Path(os.path.expanduser(text))
    try:
        path.stat()
    except OSError as error:  # so that callers may ask `exists()`, which hides only these
        if error.errno not in (errno.ENOENT, errno.ENOTDIR):
            raise InputError(f"cannot use {quoted(text)}: {error.strerror}") from None
    return path


@contextmanager
def explained(action: str, path: PathLike) -> Iterator[None]:
    """Turn the system's refusal into an error that names the file."""
    try:
        yield
    except BrokenPipeError:
        raise
    except OSError as error:
        raise InputError(f"cannot {action} {path}: {error.strerror or error}") from None


def read_lines(path: PathLike, max_bytes: int | None = None) -> Iterator[tuple[int, str]]:
    """The numbered lines of a text file in any common encoding, one at a time."""
    with explained("read", path), open(path, "rb") as raw:
        if max_bytes is not None and os.fstat(raw.fileno()).st_size > max_bytes:
            raise InputError(f"{path} is over the limit of {max_bytes:,} bytes for such a file")
        start = raw.peek(4)
        encodings = (name for mark, name in _BYTE_ORDER_MARKS.items() if start.startswith(mark))
        # Bytes that are not UTF-8 turn up in comments and notes, where they do no harm.
        text = io.TextIOWrapper(raw, next(encodings, "utf-8"), errors="replace")
        limit, size = max_bytes or MAX_LINE_CHARS, 0
        for number, line in enumerate(iter(lambda: text.readline(limit + 1), ""), 1):
            size = size + len(line) if max_bytes else len(line)
            if size > limit:
                raise InputError(f"{path}, line {number}: over the limit of {limit:,} characters")
            yield number, line.lstrip("\ufeff").rstrip("\n\x1a")


def read_text(path: PathLike, max_bytes: int) -> str:
    return "\n".join(line for _, line in read_lines(path, max_bytes))


@contextmanager
def replacing(path: PathLike) -> Iterator[BinaryIO]:
    """A file that takes the place of `path` only once it is whole."""
    target = Path(path).resolve()
    if target.exists() and not target.is_file():  # a pipe or a device must not be replaced
        with target.open("wb") as file:
            yield file
        return
    draft = _draft_of(target)
    try:
        with draft.open("xb") as file:
            yield file
            file.flush()
            os.fsync(file.fileno())
        draft.replace(target)
    finally:
        draft.unlink(missing_ok=True)


def _draft_of(target: Path) -> Path:
    return target.with_name(f".{target.name[:100]}.{secrets.token_hex(4)}.part")


def write_atomically(path: PathLike, content: bytes) -> None:
    with replacing(path) as file:
        file.write(content)


def check_writable(path: PathLike, overwrite: bool) -> None:
    """Find out before the work starts whether its result can be kept."""
    target = Path(path)
    with explained("write", path):
        if target.is_dir():
            raise InputError(f"cannot write {path}: it is a folder")
        if target.is_file() and not overwrite:
            raise InputError(
                f"{path} exists; choose another name, or ask to overwrite it (--force)"
            )
        if target.is_file() or not target.exists():
            draft = _draft_of(target.resolve())
            draft.touch()
            draft.unlink()


def file_kind(path: PathLike, kinds: Iterable[str]) -> str:
    suffix, known = Path(path).suffix.lower(), list(kinds)
    if suffix not in known:
        raise InputError(f"cannot tell what to write to {path}; end its name in {', '.join(known)}")
    return suffix
