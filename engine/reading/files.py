"""Local files as streams of lines: smart_open unpacks, webencodings decodes, and nothing is guessed."""

import io
import lzma
import re
import unicodedata
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import chain
from pathlib import Path, PurePosixPath
from typing import IO

from kindof.engine.errors import KindofError
from kindof.engine.limits import LONGEST_LINE, UNPACKED_MEGABYTES, UNPACKED_RATIO

_CHUNK = 1 << 18
_PACKED = (".gz", ".bz2", ".xz")
_UP_TO_SENTENCE_END = re.compile(r".*(?:[.!?][\"')”’]*\s|[\u3002\uff01\uff1f])", re.DOTALL)
_UP_TO_SPACE = re.compile(r".*\s", re.DOTALL)
# Only to word a refusal. PDF and RTF can be pure ASCII, and would otherwise pass for text.
_NOT_TEXT = {
    (b"%PDF-",): "a PDF. Export its text to a .txt file",
    (b"{\\rtf",): "an RTF document. Save it as plain text",
    (b"7z\xbc\xaf", b"Rar!\x1a"): "a .7z or .rar archive. Unpack it first",
    (b"PK\x03\x04", b"\xd0\xcf\x11\xe0"): "an archive or an Office document. Unpack it, or save it as plain text",
    (b"\x1f\x8b", b"\xfd7zXZ", b"BZh91AY"): "compressed. Unpack it, or end its name in .gz, .xz or .bz2",
}


@dataclass(frozen=True)
class File:
    """An open file or archive member. Its name decides the format, and stands in messages."""

    name: str
    raw: IO[bytes]
    allowance: int = UNPACKED_MEGABYTES * 10**6  # bytes that it may unpack to, however small it is

    @property
    def packing(self) -> str:
        return next((suffix for suffix in _PACKED if self.name.lower().endswith(suffix)), "")

    @property
    def suffix(self) -> str:
        """The format inside any compression: ".csv" for "Tickets.CSV.gz"."""
        return PurePosixPath(self.name.lower().removesuffix(self.packing)).suffix

    def chunks(self) -> Iterator[bytes]:
        """The unpacked bytes. Those that pack suspiciously well are held back, so that a refusal comes at once."""
        # Given a stream and never a name, smart_open cannot reach for a URL.
        from smart_open.compression import NO_COMPRESSION, compression_wrapper

        with reading(self.name):
            stream = compression_wrapper(self.raw, "rb", self.packing or NO_COMPRESSION)
            held, size, start = [], 0, 0
            while chunk := stream.read(_CHUNK):
                held.append(chunk)
                size += len(chunk)
                end = self.raw.tell() if self.packing and self.raw.seekable() else start + size
                self.require_proportion(size, end - start)
                if size <= UNPACKED_RATIO * (end - start):
                    yield from held
                    held, size, start = [], 0, end
            yield from held

    def unpacked(self) -> IO[bytes]:
        """For formats that are not read from start to end."""
        return io.BytesIO(b"".join(self.chunks())) if self.packing else self.raw

    def require_proportion(self, unpacked: int, packed: int) -> None:
        if unpacked > max(self.allowance, UNPACKED_RATIO * packed):
            raise KindofError(
                f"{self.name} unpacks to more than {UNPACKED_RATIO} times its size, which ordinary text never does. "
                "If it is what you meant to give, unpack it or save it as plain text or CSV."
            )

    def as_zip(self, unpacked: IO[bytes]) -> zipfile.ZipFile:
        """zipfile hands out no more of a member than the archive declares."""
        archive = zipfile.ZipFile(unpacked)
        self.require_proportion(sum(member.file_size for member in archive.infolist()), unpacked.seek(0, io.SEEK_END))
        return archive


@contextmanager
def reading(name: str) -> Iterator[None]:
    """Turns the failures of disks and archives into messages."""
    try:
        yield
    except FileNotFoundError:
        raise KindofError(f"{name} does not exist. Give the path of a file on this machine.") from None
    except (IsADirectoryError, PermissionError) as error:
        raise KindofError(f"{name} cannot be read ({error.strerror}). Give a file that you can open.") from None
    except (OSError, EOFError, zlib.error, lzma.LZMAError, zipfile.BadZipFile) as error:
        raise KindofError(f"{name} is cut off, damaged or misnamed ({error}). Copy or export it again.") from None


@contextmanager
def open_file(path: Path, name: str | None = None) -> Iterator[File]:
    with reading(str(path)):
        raw = path.open("rb")
    with raw:
        # A name can hold bytes that are not UTF-8, and it is stored as the source of passages.
        yield File((name or path.name).encode(errors="replace").decode(), raw)


def lines(file: File, encoding: str, cut_at: int | None = None) -> Iterator[str]:
    """Composed lines without their ends. Those over `cut_at` come in pieces; without it, whole up to LONGEST_LINE."""
    rest = ""
    for number, text in _decoded(file, encoding):
        *whole, rest = unicodedata.normalize("NFC", rest + text).split("\n")
        if cut_at is None:
            yield from whole
            if len(rest) > LONGEST_LINE:
                raise KindofError(f"{file.name}, line {number}: over {LONGEST_LINE:,} characters. Split the line.")
        else:
            for line in whole:
                yield from pieces(line, cut_at)
            *full, rest = pieces(rest, cut_at)
            yield from full
    if rest:
        yield rest


def pieces(text: str, longest: int) -> list[str]:
    """Cuts at the last sentence end that fits, else at the last space. The pieces add up to the text."""
    found, start = [], 0
    while len(text) - start > longest:
        limit = start + longest
        cut = _UP_TO_SENTENCE_END.match(text, start, limit) or _UP_TO_SPACE.match(text, start, limit)
        end = cut.end() if cut else limit
        found.append(text[start:end])
        start = end
    return [*found, text[start:]]


def _decoded(file: File, encoding: str) -> Iterator[tuple[int, str]]:
    """Chunks of text with every line end as LF, each with the number of the line that it starts in."""
    import webencodings

    if webencodings.lookup(encoding) is None:
        raise KindofError(f"--encoding {encoding} is not known. Try utf-8, windows-1252, utf-16le or macintosh.")
    decoder = webencodings.IncrementalDecoder(encoding, errors="strict")
    line_ends = io.IncrementalNewlineDecoder(None, translate=True)
    number = 1
    for chunk in _text_chunks(file):
        try:
            text = line_ends.decode(decoder.decode(chunk, final=not chunk), final=not chunk)
        except UnicodeDecodeError as error:
            before = decoder.encoding.codec_info.decode(error.object[: error.start], "replace")[0]
            _refuse_binary(file, number, before)
            number += line_ends.decode(before, final=True).count("\n")
            raise KindofError(
                f"{file.name}, line {number}: byte 0x{error.object[error.start]:02X} is not {decoder.encoding.name} "
                "text. Name the file's encoding with --encoding (often windows-1252), or save it as UTF-8."
            ) from None
        _refuse_binary(file, number, text)
        yield number, text
        number += text.count("\n")


def _text_chunks(file: File) -> Iterator[bytes]:
    """With an empty one last."""
    chunks = file.chunks()
    first = next(chunks, b"")
    for signatures, advice in _NOT_TEXT.items():
        if first.startswith(signatures):
            raise KindofError(f"{file.name} is not text: it is {advice}.")
    return chain([first], chunks, [b""])


def _refuse_binary(file: File, number: int, text: str) -> None:
    if "\0" in text:
        number += text.count("\n", 0, text.index("\0"))
        raise KindofError(
            f"{file.name}, line {number}: binary data, not text. Unpack it or export it as plain text; "
            "if it is UTF-16, give --encoding utf-16le."
        )
