"""Builds submissions from the paths given to `check`: per file, per student, or for one student."""

import os
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, suppress
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path, PureWindowsPath

from trickfold.classroom.grading.mark import Verdict
from trickfold.classroom.specification.model import Exercise
from trickfold.classroom.submissions import archives, roster
from trickfold.classroom.submissions.archives import READ_ERRORS, Upload, describe_error
from trickfold.classroom.submissions.parser import (
    attach_dependencies,
    find_attempted_tasks,
    read_upload,
)
from trickfold.classroom.submissions.selection import select_submission
from trickfold.classroom.submissions.submission import (
    LANGUAGE_NAMES,
    InvalidSubmissionPathError,
    Submission,
    build_unreadable_submission,
)
from trickfold.classroom.submissions.suffixes import is_archive, is_ignored, is_notebook
from trickfold.files.directories import NoFiles, expand, same_file, walk


@dataclass(frozen=True)
class CollectionResult:
    submissions: Sequence[Submission]
    warnings: Sequence[str] = ()
    """These name every path that was skipped."""
    is_complete: bool = True
    """Whether every directory could be read."""


def collect_by_file(
    paths: Sequence[str], exercise: Exercise, required_language: str | None
) -> CollectionResult:
    """Return one submission per file in `paths`, searching directories recursively.

    Raise `InvalidSubmissionPathError` if a path is invalid or there is no file to grade.
    """
    try:
        files, skipped = expand(paths, (".py", ".sml"))
    except NoFiles as error:
        raise InvalidSubmissionPathError(str(error)) from error
    exercise_files = [
        file for file in files if file not in paths and _is_exercise_file(Path(file), exercise)
    ]
    submissions = [
        load_submission(file, exercise, required_language)
        for file in dict.fromkeys(files)
        if file not in exercise_files
    ]
    if not submissions:
        raise InvalidSubmissionPathError("there is nothing to check but the exercise itself")
    warnings = [
        *map(str, skipped),
        *(f"{file}: skipped, as it is an exercise file" for file in exercise_files),
    ]
    return CollectionResult(submissions, warnings, not any(entry.is_failure for entry in skipped))


def _is_exercise_file(path: Path, exercise: Exercise) -> bool:
    """Return whether `path` is the exercise itself or is named like one of its support files."""
    return same_file(path, exercise.file) or path.name in exercise.support


def load_submission(file: str, exercise: Exercise, required_language: str | None) -> Submission:
    """Return the submission in `file`, which must be in `required_language` if that is given.

    Raise `InvalidSubmissionPathError` if `file` does not exist or has an unsupported suffix.
    """
    language = "py" if is_notebook(file) else Path(file).suffix.lower()[1:]
    if not Path(file).is_file():
        raise InvalidSubmissionPathError(f"{file}: there is no such file or folder")
    if language not in LANGUAGE_NAMES:
        raise InvalidSubmissionPathError(
            f"{file}: a submission's name ends in .py, .ipynb or .sml; or see --by-student"
        )
    if required_language and language != required_language:
        reason = (
            f"this is {LANGUAGE_NAMES[language]}, "
            f"but {LANGUAGE_NAMES[required_language]} is required"
        )
        return Submission(file, "", reason, verdict=Verdict.NO_COMPILE)
    try:
        submission = read_upload(_build_upload(Path(file), file))
    except READ_ERRORS as error:  # one unreadable file must not abort grading the others
        return build_unreadable_submission(file, describe_error(error))
    return attach_dependencies(
        submission, exercise, partial(_read_helper_file, Path(file), exercise)
    )


def _read_helper_file(main: Path, exercise: Exercise, import_path: str) -> str | None:
    """Return the text of `import_path` in or below the directory of `main`, or `None`.

    The file's owner is unknown, so a file that attempts a task is assumed to be another student's.
    """
    parts = PureWindowsPath(import_path).parts or ("",)
    stays_inside = ".." not in parts and not PureWindowsPath(import_path).anchor
    path = main.parent.joinpath(*parts if stays_inside else parts[-1:])
    with suppress(*READ_ERRORS):
        if path.is_file() and not _is_exercise_file(path, exercise):
            submission = read_upload(_build_upload(path, str(path)))
            return (
                submission.text
                if submission.language and not find_attempted_tasks(submission, exercise)
                else None
            )
    return None


def _build_upload(path: Path, display_path: str) -> Upload:
    return Upload((path.name,), display_path, partial(_read_leading_bytes, path))


def collect_by_student(
    paths: Sequence[str],
    exercise: Exercise,
    required_language: str | None,
    outputs: Sequence[Path] = (),
) -> CollectionResult:
    """Return one submission per student in `paths`.

    The exercise, its support files and the grader's `outputs` are skipped if they are among
    `paths`. Raise `InvalidSubmissionPathError` if a path cannot be read or there are no students.
    """
    support = [Path(exercise.file).with_name(name) for name in exercise.support]
    excluded = [Path(exercise.file), *support, *filter(_is_report_output, outputs)]
    excluded_paths = set(map(os.path.realpath, excluded))
    with ExitStack() as exit_stack:
        downloads = {
            path: _list_unwrapped_uploads(path, exercise, exit_stack, excluded_paths)
            for path in paths
        }
        uploads_by_student, unassigned = roster.group_by_student(
            downloads, exercise.name, exercise.support
        )
        warnings = [
            warning
            for download in downloads.values()
            for warning in roster.generate_name_warnings(download, exercise.name)
        ]
        submissions = [
            replace(select_submission(files, exercise, required_language), student=student)
            for student, files in uploads_by_student.items()
        ]
    if not submissions:
        raise InvalidSubmissionPathError(f"{', '.join(paths)}: there are no students here")
    warnings += [
        f"{upload.display_path}: skipped, as it belongs to no student"
        for upload in unassigned
        if not upload.name.startswith(("._", ".DS_Store", "__MACOSX"))
    ]
    if len(submissions) == 1 and submissions[0].notes:
        only_student = submissions[0].student
        warnings.append(
            f"warning: the only student is {only_student}; if that is the class, name it"
        )
    return CollectionResult(submissions, warnings)


def _is_report_output(output: Path) -> bool:
    """Return whether `output` looks like a gradebook or a feedback directory, not student work."""
    if output.is_dir():
        return all(entry.suffix == ".txt" or is_ignored(entry.name) for entry in output.iterdir())
    return output.suffix.lower() == ".csv"


def collect_single_student(
    paths: Sequence[str], exercise: Exercise, required_language: str | None
) -> CollectionResult:
    """Return a single submission, selected from all the files in `paths`."""
    excluded_paths = {os.path.realpath(exercise.file)}
    files = [upload for path in paths for upload in _walk_uploads(path, excluded_paths)]
    return CollectionResult([select_submission(files, exercise, required_language)])


def _list_unwrapped_uploads(
    path: str, exercise: Exercise, exit_stack: ExitStack, excluded_paths: set[str]
) -> Sequence[Upload]:
    """Return the files in the directory or archive `path`, without wrapper directories."""
    if not (is_archive(path) and Path(path).is_file()):
        return roster.strip_wrappers(
            list(_walk_uploads(path, excluded_paths)), exercise.name, is_archived=False
        )
    try:
        stream = exit_stack.enter_context(Path(path).open("rb"))  # noqa: SIM115
        entries = archives.list_archive(
            stream, path, archives.MAX_DOWNLOAD_FILES, archives.MAX_DOWNLOAD_MB
        )
    except READ_ERRORS as error:
        raise InvalidSubmissionPathError(f"{path}: {describe_error(error)}") from error
    return roster.strip_wrappers(entries, exercise.name, is_archived=True)


def _walk_uploads(path: str, excluded_paths: set[str]) -> Iterator[Upload]:
    root = Path(path)
    if not root.exists():
        raise InvalidSubmissionPathError(f"{path}: there is no such file or folder")
    skipped = [Path(child) for child in root.glob("*") if os.path.realpath(child) in excluded_paths]
    for entry in walk(root, is_ignored):
        parts = entry.path.relative_to(root).parts or (root.name,)
        upload = Upload(parts, str(entry.path))
        if entry.path is root and entry.is_failure:
            raise InvalidSubmissionPathError(str(entry))
        if (entry.path is root and entry.is_folder) or root / parts[0] in skipped:
            continue
        if is_ignored(parts[-1]) and entry.path is not root:
            if len(parts) == 1:
                yield upload
        elif entry.is_folder:
            yield replace(upload, parts=(*parts, ""))
        elif entry.path.is_symlink() and os.path.realpath(entry.path) in excluded_paths:
            yield replace(upload, error_message="it is a link to a file of the exercise's")
        elif entry.why_not:
            yield replace(upload, error_message=entry.why_not)
        else:
            yield replace(upload, read=partial(_read_leading_bytes, entry.path))


def _read_leading_bytes(path: Path, max_bytes: int) -> bytes:
    with path.open("rb") as file:
        return file.read(max_bytes)
