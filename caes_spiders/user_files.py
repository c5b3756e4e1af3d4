"""Reading the text files that users bring."""

from pathlib import Path

from w3lib.encoding import read_bom

from caes_spiders.errors import CaesError

MAX_FILE_BYTES = 50 * 1024 * 1024


def read_text(path: Path) -> str:
    """Return a file's text: UTF-8, or what its byte-order mark says. Lines end in a line feed."""
    try:
        if path.stat().st_size > MAX_FILE_BYTES:
            raise CaesError(f"{path} is larger than {MAX_FILE_BYTES >> 20} MB. Split it.")
        content = path.read_bytes()
        encoding, mark = read_bom(content)
        text = content[len(mark or b"") :].decode(encoding or "utf-8")
    except OSError as error:
        raise CaesError(f"Cannot read {path}: {error.strerror}.") from error
    except UnicodeError:
        text = "\0"
    if "\0" in text:
        raise CaesError(f"{path} is not UTF-8 text. Save it with that encoding.")
    return text.replace("\r\n", "\n").replace("\r", "\n")
