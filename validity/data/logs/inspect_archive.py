"""Inspect AI's `.eval` file: a zip archive with a header, and a member for each sample."""

import re
import struct
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import suppress
from typing import IO, Any

import zstandard

from validity.data.logs.source import MOST_ARCHIVE_BYTES, Source
from validity.files import ZIP_DAMAGE

_HEADERS = ("header.json", "_journal/start.json")
_DAMAGE = (*ZIP_DAMAGE, zstandard.ZstdError)
_ZSTANDARD = 93
_SAMPLE = re.compile(r"samples/.*_epoch_\d+(/sample)?\.json", re.DOTALL)


def is_eval(source: Source) -> bool:
    if source.path.suffix == ".eval":
        return True
    if source.head(2) == b"PK":
        with suppress(*_DAMAGE), zipfile.ZipFile(source.path) as archive:
            return not set(_HEADERS).isdisjoint(archive.namelist())
    return False


def header_and_samples(source: Source) -> Iterator[Any]:
    """The header, then one sample at a time: transcripts can be too large to hold together."""
    with source.reading(), source.path.open("rb") as file:
        with source.reading(*_DAMAGE):
            archive = zipfile.ZipFile(file)
        # A sample that was run again is logged again, and the last one counts.
        members = {member.filename: member for member in archive.infolist()}
        source.check_size(sum(m.file_size for m in members.values()), MOST_ARCHIVE_BYTES)

        def load(name: str) -> Any:
            source.check_size(members[name].file_size)
            with source.reading(*_DAMAGE):
                data = _unpack(archive, file, members[name])
            return source.parse(data)

        def sample(name: str) -> Any:
            found = load(name)
            apart = name.removesuffix("sample.json") + "metadata.json"
            return found | {"metadata": load(apart)} if apart in members else found

        yield load(next((name for name in _HEADERS if name in members), _HEADERS[0]))
        yield from (sample(name) for name in members if _SAMPLE.fullmatch(name))


def _unpack(archive: zipfile.ZipFile, file: IO[bytes], member: zipfile.ZipInfo) -> bytes:
    """Never more than the member's stated size, whatever its stream holds."""
    if member.compress_type != _ZSTANDARD:
        with archive.open(member) as stream:
            return stream.read(member.file_size)
    # `zipfile` reads Zstandard only from Python 3.14.
    file.seek(member.header_offset + 26)
    file.seek(sum(struct.unpack("<HH", file.read(4))), 1)
    unpacker = zstandard.ZstdDecompressor()
    with unpacker.stream_reader(file, read_across_frames=True, closefd=False) as frames:
        data = frames.read(member.file_size)
    if zlib.crc32(data) != member.CRC:
        raise zipfile.BadZipFile(member.filename)
    return data
