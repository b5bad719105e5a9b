"""Submitted files, and the archives that contain them. No archive is extracted to a directory."""

import io
import lzma
import re
import tarfile
import zlib
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from functools import partial
from tempfile import SpooledTemporaryFile
from typing import IO
from weakref import finalize
from zipfile import ZIP_DEFLATED, ZIP_STORED, BadZipFile, ZipFile, ZipInfo

from trickfold.classroom.submissions.suffixes import is_archive, is_ignored, may_be_code
from trickfold.files.text import MEGABYTE

MAX_DOWNLOAD_FILES, MAX_DOWNLOAD_MB = 500_000, 20_000
MAX_STUDENT_FILES, MAX_ARCHIVE_MB, MAX_ARCHIVE_DEPTH = 20_000, 100, 3
READ_ERRORS = (
    *(OSError, ValueError, EOFError, RuntimeError),
    *(BadZipFile, tarfile.TarError, zlib.error, lzma.LZMAError),
)
type ByteReader = Callable[[int], bytes]
"""Takes `max_bytes`, and returns at most that many bytes from the start of a file."""


@dataclass(frozen=True)
class Upload:
    """A submitted file. `read` is `None` if it contains no student work or has an `error_message`.

    `parts` holds the path components. The last component of a directory is empty.
    """

    parts: tuple[str, ...]
    display_path: str
    read: ByteReader | None = None
    error_message: str = ""
    late: bool = False
    attempt: int = 0
    """A later attempt supersedes the earlier ones."""
    copy_number: int = 0
    """The suffix that Canvas adds to a file that is resubmitted under the same name."""
    upload_id: int = 0
    """Canvas numbers all uploads, but does not record which were submitted together."""

    @property
    def name(self) -> str:
        return self.parts[-1]

    def read_bytes(self, max_megabytes: int) -> bytes:
        """Return the file's contents.

        Raise `LimitExceededError` if it exceeds `max_megabytes`, and `ValueError` if `read` is
        `None`.
        """
        if self.read is None:
            raise ValueError(self.error_message)
        if len(data := self.read(max_megabytes * MEGABYTE + 1)) > max_megabytes * MEGABYTE:
            raise LimitExceededError(f"the file is over the limit of {max_megabytes} MB")
        return data

    def __str__(self) -> str:
        return (
            f"{self.display_path} ({self.error_message})"
            if self.error_message
            else self.display_path
        )


class LimitExceededError(ValueError): ...


def describe_error(error: Exception) -> str:
    if isinstance(error, OSError) and error.strerror:
        return error.strerror
    return str(error) or "it is damaged"


def list_archive(
    stream: IO[bytes], display_path: str, max_files: int, max_megabytes: int
) -> list[Upload]:
    """Return the entries of the zip or tar archive in `stream`.

    Directories are included, since a student's submission may be only an empty directory. Raise
    `LimitExceededError` above `max_files` entries or, for a tar, `max_megabytes`. Raise one of
    `READ_ERRORS` if the archive is corrupt or its format is unsupported.
    """
    if display_path.lower().endswith((".7z", ".rar", ".zst")):
        raise ValueError("only zip and tar archives can be opened")
    is_zip = display_path.lower().endswith(".zip")
    uploads = []
    for path, read in (
        _iterate_zip(stream, max_files)
        if is_zip
        else _iterate_tar(stream, max_files, max_megabytes)
    ):
        parts = [part for part in re.split(r"[/\\]", path) if part.strip(".")]
        ignored_index = next(
            (index for index, part in enumerate(parts) if is_ignored(part)), len(parts)
        )
        if parts and ignored_index == 0:
            uploads.append(Upload((parts[0],), f"{display_path}/{parts[0]}"))
        elif parts and (read is None or ignored_index < len(parts)):
            uploads.append(
                Upload(
                    (*parts[:ignored_index], ""), "/".join([display_path, *parts[:ignored_index]])
                )
            )
        elif parts:
            uploads.append(Upload(tuple(parts), "/".join([display_path, *parts]), read))
    return uploads


def _iterate_zip(stream: IO[bytes], max_files: int) -> Iterator[tuple[str, ByteReader | None]]:
    try:
        archive = ZipFile(stream, metadata_encoding="utf-8")  # macOS omits the UTF-8 flag
    except UnicodeDecodeError:
        archive = ZipFile(stream)
    if len(archive.infolist()) > max_files:
        raise LimitExceededError(f"the zip is over the limit of {max_files:,} files")
    for entry in archive.infolist():
        yield entry.filename, None if entry.is_dir() else partial(_read_zip_entry, archive, entry)


def _read_zip_entry(archive: ZipFile, entry: ZipInfo, max_bytes: int) -> bytes:
    """Return the first `max_bytes` of `entry`. Raise `ValueError` unless it is stored or deflated.

    Python cannot limit the output size of bzip2 or LZMA inside a zip. Encrypted entries are
    rejected too.
    """
    if entry.flag_bits & 1 or entry.compress_type not in (ZIP_STORED, ZIP_DEFLATED):
        raise ValueError("its zip is encrypted, or compressed in an unusual way")
    with archive.open(entry) as file:
        return file.read(max_bytes)


def _iterate_tar(
    stream: IO[bytes], max_files: int, max_megabytes: int
) -> Iterator[tuple[str, ByteReader | None]]:
    """Yield each member's path and reader, which is `None` for a directory.

    Only sequential access to a tar is fast, so members that may be student work are spooled.
    """
    try:
        archive = tarfile.open(fileobj=stream, encoding="utf-8", errors="replace")  # noqa: SIM115
    except tarfile.ReadError:
        raise ValueError("it is damaged, or is no tar archive") from None
    spool = Spool()
    for count, member in enumerate(archive, 1):
        if count > max_files or member.offset_data + member.size > max_megabytes * MEGABYTE:
            raise LimitExceededError(
                f"the tar is over the limit of {max_files:,} files or {max_megabytes:,} MB"
            )
        if member.isdir():
            yield member.name, None
        elif not member.isfile():
            yield member.name, _reject_link
        elif may_be_code(member.name) or is_archive(member.name) or member.name.endswith(".yml"):
            file = archive.extractfile(member) or io.BytesIO()
            max_bytes = min(member.size, MAX_ARCHIVE_MB * MEGABYTE + 1)
            yield member.name, spool.store(file.read(max_bytes))
        else:
            yield member.name, spool.store(b"")
    trailer = archive.fileobj.read(MEGABYTE)  # also verifies the checksum
    if not trailer or any(trailer):
        raise ValueError("the tar is damaged, or cut short")


class Spool:
    """Compressed storage for file contents: in memory up to a few MB, then in a temporary file."""

    def __init__(self) -> None:
        self._file = SpooledTemporaryFile(max_size=4 * MEGABYTE)  # noqa: SIM115
        finalize(self, self._file.close)

    def store(self, data: bytes) -> ByteReader:
        start = self._file.seek(0, io.SEEK_END)
        size = self._file.write(zlib.compress(data, level=1))
        return partial(self._read_and_decompress, start, size)

    def _read_and_decompress(self, start: int, size: int, max_bytes: int) -> bytes:
        self._file.seek(start)
        return zlib.decompressobj().decompress(self._file.read(size), max_bytes)


def _reject_link(max_bytes: int) -> bytes:
    raise ValueError("it is a link, and no file")


def expand_archives(uploads: Iterable[Upload]) -> Iterator[Upload]:
    """Yield one student's `uploads`, with each archive recursively replaced by its entries.

    The file count and size limits apply to all the archives together. An archive that cannot be
    read is yielded with an `error_message`.
    """
    queue = [(upload, 0) for upload in uploads]
    files_left, megabytes_left = MAX_STUDENT_FILES, float(MAX_ARCHIVE_MB)
    for upload, depth in queue:
        if not (upload.read and is_archive(upload.name)):
            yield upload
            continue
        try:
            if depth == MAX_ARCHIVE_DEPTH:
                raise ValueError(f"archives are nested over {MAX_ARCHIVE_DEPTH} deep")
            if megabytes_left <= 0:
                raise LimitExceededError(
                    f"the archives are over the limit of {MAX_ARCHIVE_MB} MB in all"
                )
            megabytes_left -= 0.1  # opening even an empty archive takes time
            data = upload.read_bytes(MAX_ARCHIVE_MB)
            megabytes_left -= len(data) / MEGABYTE
            entries = list_archive(
                io.BytesIO(data), upload.display_path, files_left, MAX_ARCHIVE_MB
            )
        except READ_ERRORS as error:
            if isinstance(error, LimitExceededError):
                megabytes_left = 0
            yield replace(upload, read=None, error_message=describe_error(error))
            continue
        files_left -= len(entries)
        if not any(entry.read for entry in entries):
            yield replace(
                upload, read=None, display_path=f"{upload.display_path} (an empty archive)"
            )
        for entry in entries:
            parts = (*upload.parts[:-1], *entry.parts)
            extracted = replace(
                upload, parts=parts, display_path=entry.display_path, read=entry.read
            )
            queue.append((extracted, depth + 1))
