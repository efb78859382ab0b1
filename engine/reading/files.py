"""Local files as streams of lines: smart_open unpacks, webencodings decodes, and nothing is guessed."""

import codecs
import io
import lzma
import re
import unicodedata
import zipfile
import zlib
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import chain
from pathlib import Path, PurePosixPath
from typing import IO, NamedTuple

from kindof.engine import advice
from kindof.engine.errors import KindofError
from kindof.engine.limits import LONGEST_LINE, UNPACKED_MEGABYTES, UNPACKED_RATIO

_CHUNK_BYTES = 256 * 1024
_COMPRESSIONS = (".gz", ".bz2", ".xz")
_UP_TO_SENTENCE_END = re.compile(r".*(?:[.!?][\"')”’]*\s|[\u3002\uff01\uff1f])", re.DOTALL)
_UP_TO_SPACE = re.compile(r".*\s", re.DOTALL)
# The first bytes of formats that are not text, with the advice that a refusal gives.
# PDF and RTF can be pure ASCII, and would otherwise pass for text.
_NOT_TEXT = {
    (b"%PDF-",): "a PDF. End its name in .pdf for a corpus, or else export its text",
    (b"{\\rtf",): "an RTF document. End its name in .rtf for a corpus, or else save it as plain text",
    (b"7z\xbc\xaf", b"Rar!\x1a"): "a .7z or .rar archive. Unpack it first",
    (b"PK\x03\x04", b"\xd0\xcf\x11\xe0"): "an archive or an Office document. Unpack it, or save it as plain text",
    (b"\x1f\x8b", b"\xfd7zXZ", b"BZh91AY"): "compressed. Unpack it, or end its name in .gz, .xz or .bz2",
}
_IMAGE = re.compile(
    rb"\x89PNG|\xff\xd8\xff|GIF8[79]a|II\*\0|MM\0\*|RIFF....WEBP|BM....\0{4}|....ftyp(?:hei|avif)", re.S
)
_NOT_ASCII = re.compile(r"[^\0-\x7f]")


class UnreadableError(KindofError):
    """A file is damaged, locked, over a limit or not text. No option would help, so an import goes on without it."""


def reason_for(name: str, error: KindofError) -> str:
    """An error's message without the file's name, to stand beside that name in a list."""
    message = str(error)
    if not message.startswith(name):
        return message
    rest = message.removeprefix(name)
    if rest.startswith(" "):
        return "It" + rest
    rest = rest.lstrip(":, ")
    return rest[:1].upper() + rest[1:]


class Chunk(NamedTuple):
    line: int  # the one that it starts in
    text: str  # with every line end as LF


@dataclass(frozen=True)
class File:
    """An open file or archive member. Its name decides the format, and is how messages refer to it."""

    name: str
    raw: IO[bytes]
    allowance: int = UNPACKED_MEGABYTES * 10**6  # bytes that it may unpack to, however small it is

    @property
    def packing(self) -> str:
        """The suffix of its compression, such as ".gz". Empty if it is not compressed."""
        for suffix in _COMPRESSIONS:
            if self.name.lower().endswith(suffix):
                return suffix
        return ""

    @property
    def suffix(self) -> str:
        """The format inside any compression: ".csv" for "Tickets.CSV.gz"."""
        unpacked_name = self.name.lower().removesuffix(self.packing)
        return PurePosixPath(unpacked_name).suffix

    def chunks(self) -> Iterator[bytes]:
        """The unpacked bytes.

        Chunks that were packed suspiciously well are held back until the ratio is ordinary again. A file that
        unpacks without end is thus refused at once, before the caller has spent any time on it.
        """
        # Given a stream and never a name, smart_open cannot reach for a URL.
        from smart_open.compression import NO_COMPRESSION, compression_wrapper

        with reading(self.name):
            stream = compression_wrapper(self.raw, "rb", self.packing or NO_COMPRESSION)
            knows_packed_size = bool(self.packing) and self.raw.seekable()
            held: list[bytes] = []
            held_size = 0
            held_from = 0  # the position in the packed file where the held chunks start
            while chunk := stream.read(_CHUNK_BYTES):
                held.append(chunk)
                held_size += len(chunk)
                packed_size = self.raw.tell() - held_from if knows_packed_size else held_size
                self.require_proportion(held_size, packed_size)
                if held_size <= UNPACKED_RATIO * packed_size:
                    yield from held
                    held = []
                    held_size = 0
                    held_from += packed_size
            yield from held

    def unpacked(self) -> IO[bytes]:
        """The unpacked bytes as one stream, for formats whose readers jump about in the file."""
        if not self.packing:
            return self.raw
        return io.BytesIO(b"".join(self.chunks()))

    def require_proportion(self, unpacked: int, packed: int) -> None:
        """Refuse the file if it unpacks to far more bytes than ordinary text could."""
        if unpacked > max(self.allowance, UNPACKED_RATIO * packed):
            raise UnreadableError(
                f"{self.name} unpacks to more than {UNPACKED_RATIO} times its size, which ordinary text never does. "
                "If it is what you meant to give, unpack it or save it as plain text or CSV."
            )

    def as_zip(self, stream: IO[bytes]) -> zipfile.ZipFile:
        """Open the file's `unpacked()` stream as a zip archive, unless its members are out of proportion."""
        archive = zipfile.ZipFile(stream)
        # The declared sizes can be trusted, since zipfile hands out no more of a member than that.
        declared_size = sum(member.file_size for member in archive.infolist())
        packed_size = stream.seek(0, io.SEEK_END)
        self.require_proportion(declared_size, packed_size)
        return archive


@contextmanager
def reading(name: str) -> Iterator[None]:
    """Turn the failures of disks and archives into messages about the named file."""
    try:
        yield
    except FileNotFoundError:
        raise UnreadableError(f"{name} does not exist. Give the path of a file on this machine.") from None
    except (IsADirectoryError, PermissionError) as error:
        raise UnreadableError(f"{name} cannot be read ({error.strerror}). Give a file that you can open.") from None
    except (OSError, EOFError, zlib.error, lzma.LZMAError, zipfile.BadZipFile) as error:
        raise UnreadableError(f"{name} is cut off, damaged or misnamed ({error}). Copy or export it again.") from None


@contextmanager
def open_file(path: Path, name: str | None = None) -> Iterator[File]:
    """Open a local file, under its own name unless another is given."""
    with reading(str(path)):
        raw = path.open("rb")
    with raw:
        yield File(storable(name or path.name), raw)


def storable(name: str) -> str:
    """A name can hold bytes that are not UTF-8, and it is stored as the source of passages."""
    return name.encode(errors="replace").decode()


def lines(file: File, encoding: str, cut_at: int | None = None) -> Iterator[str]:
    """The file's lines, in Unicode's composed form (NFC) and without their line ends.

    With `cut_at`, a line of more characters than that comes in pieces. Without it, lines come whole, and one
    over LONGEST_LINE is refused.
    """
    return split_lines(file, decoded_chunks(file, encoding), cut_at)


def split_lines(file: File, chunks: Iterable[Chunk], cut_at: int | None = None) -> Iterator[str]:
    """As `lines`, from the file's `decoded_chunks`."""
    unfinished = ""  # the start of a line that goes on in the next chunk
    for line_number, text in chunks:
        # A line at a time, since only the few lines that are not composed already then take any work.
        finished = [unicodedata.normalize("NFC", line) for line in (unfinished + text).split("\n")]
        unfinished = finished.pop()
        if cut_at is None:
            yield from finished
            if len(unfinished) > LONGEST_LINE:
                raise KindofError(f"{file.name}, line {line_number}: over {LONGEST_LINE:,} characters. Split the line.")
        else:
            for line in finished:
                yield from pieces(line, cut_at)
            *full_pieces, unfinished = pieces(unfinished, cut_at)
            yield from full_pieces
    if unfinished:
        yield unfinished


def pieces(text: str, longest: int) -> list[str]:
    """Cut text at the last sentence end that fits, else at the last space. The pieces add up to the text."""
    parts = []
    start = 0
    while len(text) - start > longest:
        limit = start + longest
        fitting = _UP_TO_SENTENCE_END.match(text, start, limit) or _UP_TO_SPACE.match(text, start, limit)
        end = fitting.end() if fitting else limit
        parts.append(text[start:end])
        start = end
    parts.append(text[start:])
    return parts


def require_encoding(encoding: str) -> None:
    import webencodings

    if webencodings.lookup(encoding) is None:
        unknown = advice.UNKNOWN_ENCODING(encoding=encoding)
        raise KindofError(f"{unknown} Try utf-8, windows-1252, utf-16le or macintosh.")


def decoded_chunks(file: File, encoding: str) -> Iterator[Chunk]:
    """The file's text, in at least one chunk."""
    import webencodings

    require_encoding(encoding)
    decoder = webencodings.IncrementalDecoder(encoding, errors="strict")
    line_ends = io.IncrementalNewlineDecoder(None, translate=True)

    line_number = 1
    is_ascii_so_far = True
    for chunk in _chunks_of_text_file(file):
        is_last = not chunk
        if is_ascii_so_far and not chunk.isascii():
            is_ascii_so_far = False
            if not webencodings.lookup(encoding).name.startswith("utf-"):
                _refuse_utf8(file, line_number, chunk, encoding)
        try:
            text = decoder.decode(chunk, final=is_last)
        except UnicodeDecodeError as error:
            text_before, _ = decoder.encoding.codec_info.decode(error.object[: error.start], "replace")
            _refuse_binary(file, line_number, decoder.encoding.codec_info.decode(error.object, "replace")[0])
            line_number += line_ends.decode(text_before, final=True).count("\n")
            byte = error.object[error.start]
            name_it = advice.NAME_ENCODING(whose="the file's")
            raise KindofError(
                f"{file.name}, line {line_number}: byte 0x{byte:02X} is not {decoder.encoding.name} text. "
                f"{name_it}, or save it as UTF-8."
            ) from None
        text = line_ends.decode(text, final=is_last)
        _refuse_binary(file, line_number, text)
        yield Chunk(line_number, text)
        line_number += text.count("\n")


def _chunks_of_text_file(file: File) -> Iterator[bytes]:
    """The file's chunks, then an empty one to flush the decoders. A format that is known not to be text is refused."""
    chunks = file.chunks()
    first = next(chunks, b"")
    refuse_image(file.name, first)
    for signatures, description in _NOT_TEXT.items():
        if first.startswith(signatures):
            raise UnreadableError(f"{file.name} is not text: it is {description}.")
    return chain([first], chunks, [b""])


def refuse_image(name: str, first_bytes: bytes) -> None:
    if _IMAGE.match(first_bytes):
        raise UnreadableError(f"{name} is not text: it is an image. Leave it out, or give its text, as read by OCR.")


def _refuse_utf8(file: File, first_line_number: int, chunk: bytes, encoding: str) -> None:
    """Older encodings take any bytes, and would garble the UTF-8 file among others without an error."""
    try:
        text = codecs.getincrementaldecoder("utf-8")().decode(chunk)
    except UnicodeDecodeError:
        return
    letter = _NOT_ASCII.search(text)
    if letter and not chunk.startswith(codecs.BOM_UTF8):
        line_number = first_line_number + text.count("\n", 0, letter.start())
        raise KindofError(
            f'{file.name}, line {line_number}: this file is UTF-8, and {encoding} would garble its "{letter[0]}". '
            f"{advice.GIVE_UTF8()}, and save as UTF-8 any other files that are {encoding}."
        )


def _refuse_binary(file: File, first_line_number: int, text: str) -> None:
    if "\0" in text:
        line_number = first_line_number + text.count("\n", 0, text.index("\0"))
        raise UnreadableError(
            f"{file.name}, line {line_number}: binary data, not text. Unpack it or export it as plain text; "
            f"if it is UTF-16, {advice.GIVE_UTF16()}."
        )
