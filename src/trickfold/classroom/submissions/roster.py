"""Assigns the files in a download, from a course platform or plain directories, to students."""

import re
from collections import Counter
from collections.abc import Collection, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from io import BytesIO
from unicodedata import normalize

from toolz import groupby

from trickfold.classroom.submissions import archives, suffixes
from trickfold.classroom.submissions.archives import READ_ERRORS, Upload
from trickfold.classroom.submissions.lms import PLATFORMS, MetadataByName, UploadMetadata
from trickfold.classroom.submissions.submission import InvalidSubmissionPathError, Student
from trickfold.classroom.submissions.suffixes import NameMatch, classify_name
from trickfold.files.text import decode

type TopLevelEntries = dict[str, list[Upload]]
"""A download's files, grouped by the name of their top-level file or directory."""

MAX_WRAPPER_DEPTH = 4
_MISSING_MESSAGE = "it is listed, but is not in the download"
_COPY_SUFFIX = re.compile(r"-(\d{1,3})(?:\.\w+)+$")
_ADMINISTRATIVE_FILE = re.compile(r"(?i)readme(?:\.\w+)?|index\.html|.*\.(?:csv|xlsx?)")


def group_by_student(
    downloads: Mapping[str, Sequence[Upload]], exercise_name: str, support: Collection[str] = ()
) -> tuple[dict[Student, list[Upload]], list[Upload]]:
    """Return each student's files under their original names, and the unassigned files.

    A name without platform metadata that occurs in two `downloads` may be two different students,
    so these are kept separate.
    """
    owned = [
        (path, student, upload)
        for path, download in downloads.items()
        for student, upload in _assign_owners(_group_by_top_level(download), exercise_name, support)
    ]
    download_counts = Counter(
        student for _, student in {(path, student) for path, student, _ in owned}
    )
    uploads_by_student, unassigned = dict[Student, list[Upload]](), list[Upload]()
    for path, student, upload in owned:
        if student is None:
            unassigned.append(upload)
        elif student.platform or download_counts[student] == 1:
            uploads_by_student.setdefault(student, []).append(upload)
        else:
            uploads_by_student.setdefault(Student(f"{path.rstrip('/')}/{student.name}"), []).append(
                upload
            )
    sorted_students = sorted(
        uploads_by_student, key=lambda student: (student.name.casefold(), student)
    )
    return {student: uploads_by_student[student] for student in sorted_students}, unassigned


def _assign_owners(
    entries: TopLevelEntries, exercise_name: str, support: Collection[str]
) -> Iterator[tuple[Student | None, Upload]]:
    indexed = _read_index_metadata(entries)
    metadata_by_name = {**_parse_entry_names(entries, exercise_name), **indexed}
    missing = {
        entry_name: [Upload((entry_name, entry_name), entry_name, error_message=_MISSING_MESSAGE)]
        for entry_name in indexed
        if entry_name not in entries
    }
    for entry_name, files in (entries | missing).items():
        if metadata := metadata_by_name.get(entry_name):
            student = Student(metadata.name or "unnamed", metadata.id, metadata.platform)
            yield from (
                (student, _set_path_and_attempt_fields(upload, metadata, exercise_name))
                for upload in files
            )
        elif entry_name in support or _is_unassigned(
            entry_name, entries, exercise_name, is_from_platform=bool(metadata_by_name)
        ):
            yield None, files[0]
        else:
            yield from (_assign_by_entry_name(upload, exercise_name) for upload in files)


def generate_name_warnings(download: Sequence[Upload], exercise_name: str) -> Iterator[str]:
    """Yield a warning for each name in `download` that only partly matches a platform's."""
    entries = _group_by_top_level(download)
    metadata_by_name = {
        **_parse_entry_names(entries, exercise_name),
        **_read_index_metadata(entries),
    }
    for entry_name in entries:
        if entry_name in metadata_by_name and metadata_by_name[entry_name].warning:
            yield f"warning: {entry_name}: {metadata_by_name[entry_name].warning}"
        platform_names = [
            platform.name
            for platform in PLATFORMS
            if platform.hint_pattern and re.search(platform.hint_pattern, entry_name)
        ]
        if (
            platform_names
            and entry_name not in metadata_by_name
            and not suffixes.is_ignored(entry_name)
        ):
            yield (
                f"warning: {entry_name} is named as by {platform_names[0]}, "
                "but the student cannot be parsed from it"
            )


def _read_index_metadata(entries: TopLevelEntries) -> MetadataByName:
    """Return the metadata in a platform's index file, if any.

    Raise `InvalidSubmissionPathError` if unreadable.
    """
    for platform in PLATFORMS:
        if platform.index_file in entries:
            index_upload = entries[platform.index_file][0]
            try:
                return platform.parse_index(
                    decode(index_upload.read_bytes(archives.MAX_ARCHIVE_MB))
                )
            except READ_ERRORS as error:
                raise InvalidSubmissionPathError(
                    f"{index_upload.display_path}: {archives.describe_error(error)}"
                ) from error
    return {}


def _parse_entry_names(entries: TopLevelEntries, exercise_name: str) -> MetadataByName:
    """Return the metadata in the names of `entries`, if they appear to come from a platform."""
    metadata_by_name: dict[str, UploadMetadata] = {}
    for platform in PLATFORMS:
        remaining = [
            entry_name
            for entry_name in entries
            if entry_name not in metadata_by_name and not suffixes.is_ignored(entry_name)
        ]
        parsed = platform.parse_names(remaining, exercise_name)
        others = [
            entry_name
            for entry_name in remaining
            if entry_name not in parsed and _may_contain_work(entry_name, entries, exercise_name)
        ]
        if platform.has_distinctive_names or _is_platform_download(
            parsed, others, entries, exercise_name
        ):
            metadata_by_name |= parsed
    return metadata_by_name


def _is_platform_download(
    metadata_by_name: MetadataByName,
    others: Sequence[str],
    entries: TopLevelEntries,
    exercise_name: str,
) -> bool:
    """Return whether the names in `metadata_by_name` match a platform by more than coincidence.

    A platform numbers each file, and its names cover several students or else most of the files.
    """
    upload_ids = {
        (metadata.id, metadata.upload or entry_name)
        for entry_name, metadata in metadata_by_name.items()
    }
    if 2 * len(upload_ids) <= len(
        {suffixes.strip_suffix(entry_name) for entry_name in metadata_by_name}
    ):
        return False
    if len({metadata.name for metadata in metadata_by_name.values()}) > 1:
        return True
    if len(metadata_by_name) < len(others) or all(
        _is_directory(entries[entry_name]) for entry_name in metadata_by_name
    ):
        return False
    return len(
        {metadata.id for metadata in metadata_by_name.values()}
    ) > 1 or _may_be_single_student(metadata_by_name, exercise_name)


def _may_be_single_student(metadata_by_name: MetadataByName, exercise_name: str) -> bool:
    """Return whether the files in `metadata_by_name` may all belong to one student.

    `hw_2026_1_ann.py` and `hw_2026_2_bo.py` do not: one would be named after the exercise.
    """
    code_files = [
        metadata.file for metadata in metadata_by_name.values() if suffixes.is_code(metadata.file)
    ]
    if len(code_files) > len(set(code_files)):  # a platform would have renamed the duplicate
        return False
    stems = {_COPY_SUFFIX.sub("", file).partition(".")[0] for file in code_files}
    return len(stems) < 2 or any(_has_exercise_name(file, exercise_name) for file in code_files)


def _set_path_and_attempt_fields(
    upload: Upload, metadata: UploadMetadata, exercise_name: str
) -> Upload:
    inner_parts = upload.parts[1:]
    attempt = int(metadata.attempt.replace("-", "") or 0)
    if not (metadata.file or inner_parts):  # a receipt or a platform-generated page
        return replace(upload, read=None, late=bool(metadata.late), attempt=attempt)
    copy_match = (
        _COPY_SUFFIX.search(metadata.file.lower().removeprefix(exercise_name.lower()))
        if metadata.upload
        else None
    )
    return replace(
        upload,
        parts=(metadata.file, *inner_parts) if metadata.file else inner_parts,
        late=bool(metadata.late),
        attempt=attempt,
        copy_number=int(copy_match[1]) if copy_match else 0,
        upload_id=int(metadata.upload or 0),
    )


def _assign_by_entry_name(upload: Upload, exercise_name: str) -> tuple[Student, Upload]:
    entry_name, inner_parts = normalize("NFC", upload.parts[0]), upload.parts[1:]
    if inner_parts:
        return Student(entry_name), replace(upload, parts=inner_parts)
    # A bare hearts.sml identifies no student, so it must not be grouped with hearts.zip.
    return Student(
        entry_name
        if _has_exercise_name(entry_name, exercise_name)
        else suffixes.strip_suffix(entry_name)
    ), upload


def _is_unassigned(
    entry_name: str, entries: TopLevelEntries, exercise_name: str, is_from_platform: bool
) -> bool:
    """Return whether `entry_name` belongs to no student.

    Without platform names, even an essay may be a student's entire submission.
    """
    if suffixes.is_ignored(entry_name):
        return True
    is_administrative = is_from_platform or bool(_ADMINISTRATIVE_FILE.fullmatch(entry_name))
    return is_administrative and not _may_contain_work(entry_name, entries, exercise_name)


def _may_contain_work(entry_name: str, entries: TopLevelEntries, exercise_name: str) -> bool:
    """Return whether `entry_name` is a directory, an archive, or code other than the starter."""
    if _is_directory(entries[entry_name]) or suffixes.is_archive(entry_name):
        return True
    return suffixes.is_code(entry_name) and not _has_exercise_name(entry_name, exercise_name)


def strip_wrappers(
    download: Sequence[Upload],
    exercise_name: str,
    is_archived: bool,
    max_depth: int = MAX_WRAPPER_DEPTH,
) -> list[Upload]:
    """Return `download` without the directories and archives that wrap a whole class.

    Creating or extracting an archive often adds such a wrapper.
    """
    entries = _group_by_top_level(download)
    metadata_by_name = _parse_entry_names(entries, exercise_name)
    work_entries = [
        entry_name
        for entry_name in entries
        if entry_name in metadata_by_name or _may_contain_work(entry_name, entries, exercise_name)
    ]
    uploads = []
    for entry_name, files in entries.items():
        inner = (
            _list_directory_or_archive(files)
            if max_depth and entry_name not in metadata_by_name
            else []
        )
        if work_entries == [entry_name]:
            inner = strip_wrappers(inner, exercise_name, is_archived, max_depth - 1)
            is_wrapper = _is_whole_class(_group_by_top_level(inner), exercise_name, is_archived)
        else:
            is_wrapper = _is_class_section(_group_by_top_level(inner), exercise_name)
        uploads += inner if is_wrapper else files
    return uploads


def _is_whole_class(entries: TopLevelEntries, exercise_name: str, is_archived: bool) -> bool:
    """Return whether `entries`, the contents of a download's only directory, are a whole class.

    They are if they have platform names. If `is_archived`, several entries also suffice, unless
    the only possible solution among them is a top-level entry named after the exercise.
    """
    if _parse_entry_names(entries, exercise_name):
        return True
    entry_names = [entry_name for entry_name in entries if not suffixes.is_ignored(entry_name)]
    solution_entries = [
        entry_name
        for entry_name in entry_names
        if any(_may_be_solution(upload, exercise_name) for upload in entries[entry_name])
    ]
    is_one_solution = len(solution_entries) == 1 and _has_exercise_name(
        solution_entries[0], exercise_name
    )
    return is_archived and len(entry_names) > 1 and not is_one_solution


def _is_class_section(entries: TopLevelEntries, exercise_name: str) -> bool:
    """Return whether `entries`, found next to other submissions, are a section of the class.

    This requires platform names for several students.
    """
    metadata_by_name = _parse_entry_names(entries, exercise_name)
    others = [
        entry_name
        for entry_name in entries
        if entry_name not in metadata_by_name
        and not _is_unassigned(entry_name, entries, exercise_name, True)
    ]
    has_unassigned_code = any(
        suffixes.is_code(entry_name) and entry_name not in metadata_by_name
        for entry_name in entries
    )
    students = {(metadata.name, metadata.id) for metadata in metadata_by_name.values()}
    return len(students) > 1 and not others and not has_unassigned_code


def _list_directory_or_archive(files: Sequence[Upload]) -> list[Upload]:
    """Return the contents of the directory or archive that `files` represents."""
    first = files[0]
    if not _is_directory(files) and suffixes.is_archive(first.name):
        with suppress(*READ_ERRORS):
            stream = BytesIO(first.read_bytes(archives.MAX_ARCHIVE_MB))
            return archives.list_archive(
                stream, first.display_path, archives.MAX_DOWNLOAD_FILES, archives.MAX_ARCHIVE_MB
            )
    return [replace(upload, parts=upload.parts[1:]) for upload in files if any(upload.parts[1:])]


def _group_by_top_level(download: Sequence[Upload]) -> TopLevelEntries:
    """Group by NFC-normalized name, since only macOS encodes `ë` as two code points."""
    return groupby(lambda upload: normalize("NFC", upload.parts[0]), download)


def _is_directory(files: Sequence[Upload]) -> bool:
    return len(files[0].parts) > 1


def _has_exercise_name(file: str, exercise_name: str) -> bool:
    return classify_name([file], exercise_name) is NameMatch.EXACT


def _may_be_solution(upload: Upload, exercise_name: str) -> bool:
    return (
        suffixes.may_be_code(upload.name)
        and classify_name([upload.name], exercise_name) <= NameMatch.SUBSTRING
    )
