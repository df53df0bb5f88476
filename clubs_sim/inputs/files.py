"""Reading text as people save it, and writing files without ever leaving half of one."""

import errno
import glob
import hashlib
import io
import json
import os
import secrets
import shutil
import time
import tomllib
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from importlib.util import find_spec
from pathlib import Path

from clubs_sim.inputs.errors import InputError, argument, quoted
from clubs_sim.inputs.names import option_name

PathLike = str | os.PathLike[str]

FILE_FORMATS = {
    ".json": "json",
    ".csv": "csv",
    ".txt": "text",
    ".md": "markdown",
    ".html": "html",
    ".parquet": "parquet",
}
PICTURE_KINDS = (".png", ".svg", ".pdf")
WEIGHTS_KIND = ".npz"
MAX_LINE_CHARS = 1_000_000  # the longest hand that the rules allow takes about a fifth of this
_MAX_PATH_BYTES = 4096
_LONGEST_STEM = 50  # characters, of up to four bytes each, in a name of at most 255
_REPLACE_PAUSES = 0.02, 0.1, 0.5  # seconds; on Windows, a virus scanner holds a new file briefly


def parse_path(value: object, name: str | None = None) -> Path:
    """The file that a user gave as the argument `name`, with `~` expanded."""
    try:
        text = os.fsdecode(value) if isinstance(value, str | bytes | os.PathLike) else ""
        is_name = 0 < len(os.fsencode(text)) <= _MAX_PATH_BYTES and "\0" not in text
    except (TypeError, UnicodeError):
        is_name = False
    if not is_name:
        subject = f"{argument(name)} must be" if name else "expected"
        raise InputError(f"{subject} the name of a file, not {quoted(value)}")
    path = Path(os.path.expanduser(text))
    try:
        path.stat()
    except OSError as error:  # so that callers may ask `exists()`, which hides only these
        if error.errno not in (errno.ENOENT, errno.ENOTDIR):
            raise InputError(f"cannot use {quoted(text)}: {error.strerror}") from None
    return path


def file_kind(path: PathLike, kinds: Iterable[str]) -> str:
    suffix, known = parse_path(path).suffix.lower(), list(kinds)
    if suffix not in known:
        raise InputError(f"cannot tell what to write to {path}; end its name in {', '.join(known)}")
    if suffix == ".parquet" and not find_spec("pyarrow"):
        raise InputError("a .parquet file needs pyarrow: pip install 'clubs-sim[parquet]'")
    return suffix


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
    with explained("read", path), open(parse_path(path), "rb") as raw:
        if max_bytes is not None and os.fstat(raw.fileno()).st_size > max_bytes:
            raise InputError(f"{path} is over the limit of {max_bytes:,} bytes for such a file")
        # Bytes that are not UTF-8 turn up in comments and notes, where they do no harm.
        text = io.TextIOWrapper(raw, json.detect_encoding(raw.peek(4)), errors="replace")
        limit, size = max_bytes or MAX_LINE_CHARS, 0
        for number, line in enumerate(iter(lambda: text.readline(limit + 1), ""), 1):
            size = size + len(line) if max_bytes else len(line)
            if size > limit:
                raise InputError(f"{path}, line {number}: over the limit of {limit:,} characters")
            yield number, line.lstrip("\ufeff").rstrip("\n\x1a")  # left where files were joined


def read_text(path: PathLike, max_bytes: int) -> str:
    return "\n".join(line for _, line in read_lines(path, max_bytes))


def is_stream(path: Path) -> bool:
    """A pipe or a device, which can be neither replaced nor locked."""
    return path.exists() and not path.is_file()


def hidden_beside(target: Path, ending: str) -> Path:
    stem = target.name
    if len(stem) > _LONGEST_STEM:
        stem = stem[:_LONGEST_STEM] + hashlib.sha256(os.fsencode(stem)).hexdigest()[:8]
    return target.with_name(f".{stem}.{ending}")


def draft_of(target: Path) -> Path:
    return hidden_beside(target, f"{secrets.token_hex(4)}.part")


def drafts_of(target: Path) -> list[Path]:
    pattern = glob.escape(hidden_beside(target, "").name) + "[0-9a-f]" * 8 + ".part"
    return list(target.parent.glob(pattern))


def write_atomically(path: Path, content: bytes) -> None:
    """The new file takes the place of the old, and its mode, only once it is whole."""
    if is_stream(path):
        path.write_bytes(content)
        return
    target = path.resolve()
    draft = draft_of(target)
    try:
        with draft.open("xb") as file:
            with suppress(OSError):  # there is no file yet, or its disk knows no modes
                shutil.copymode(target, draft)
            file.write(content)
            file.flush()
            os.fsync(file.fileno())
        _replace(draft, target)
    finally:
        with suppress(OSError):
            draft.unlink()


def _replace(draft: Path, target: Path) -> None:
    for pause in _REPLACE_PAUSES:
        with suppress(OSError):
            return os.replace(draft, target)
        time.sleep(pause)
    os.replace(draft, target)


MAX_RULE_FILE_BYTES = 100_000

_PLAIN_TEXT = str.maketrans("“”‘’\xa0", "\"\"'' ")  # what word processors make of it


def read_rule_file(source: PathLike) -> dict[str, object]:
    content = read_text(source, MAX_RULE_FILE_BYTES)
    try:
        # Every name and value means the same in lower case, and TOML knows only `true`.
        options = tomllib.loads(content.lower().translate(_PLAIN_TEXT))
        repr(options)  # a huge number in hexadecimal is read, but no message could show it
    except (tomllib.TOMLDecodeError, RecursionError) as error:
        ending = f"line {len(content.splitlines())}"
        cause = str(error).replace("end of document", ending)
        raise InputError(
            f"{source} is not valid TOML: {cause}; write lines like players = 5"
        ) from None
    except ValueError:
        raise InputError(f"{source} has a number of thousands of digits; shorten it") from None
    named = {option_name(name): value for name, value in options.items()}
    if len(named) < len(options):
        raise InputError(f"{source} gives an option twice; keep one")
    return named
