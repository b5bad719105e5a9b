"""Selects the file to grade among a student's files, by name and depth and never by score."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import PureWindowsPath

from trickfold.classroom.languages.registry import LANGUAGES
from trickfold.classroom.specification.model import Exercise
from trickfold.classroom.submissions import suffixes
from trickfold.classroom.submissions.archives import (
    READ_ERRORS,
    Upload,
    describe_error,
    expand_archives,
)
from trickfold.classroom.submissions.parser import (
    attach_dependencies,
    find_attempted_tasks,
    read_upload,
)
from trickfold.classroom.submissions.submission import (
    LANGUAGE_NAMES,
    Submission,
    build_unreadable_submission,
)
from trickfold.classroom.submissions.suffixes import NameMatch, classify_name
from trickfold.files.text import a_few

MAX_CANDIDATES, MAX_LISTED_FILES = 300, 8
AMBIGUOUS_CHOICE_MESSAGE = "the choice is unclear"


def select_submission(
    uploads: Iterable[Upload], exercise: Exercise, required_language: str | None
) -> Submission:
    """Return the submission to grade among one student's `uploads`.

    Only files in `required_language` are eligible, if it is given. If no file can be run, the
    result has no language and its `text` gives the reason.
    """
    files = [
        upload
        for upload in expand_archives(uploads)
        if upload.name and not suffixes.is_ignored(upload.name)
    ]
    code_files = [upload for upload in files if upload.read and suffixes.may_be_code(upload.name)]
    candidates = [
        upload
        for upload in code_files
        if not any(_has_name_ignoring_copy_suffix(upload, name) for name in exercise.support)
    ]
    ranked = sorted(
        candidates,
        key=lambda upload: (
            _compute_rank_key(upload, exercise),
            _compute_tiebreak_key(upload),
            upload.display_path,
        ),
    )
    submissions, included = {}, set[Upload]()
    for upload, submission in _read_candidates(ranked[:MAX_CANDIDATES], exercise):
        if upload not in included:
            submissions[upload], dependencies = _resolve_dependencies(
                upload, submission, code_files, exercise
            )
            if not _is_test_file(upload, exercise):  # a test file imports the solution itself
                included |= dependencies
    eligible = [
        upload
        for upload in submissions
        if not required_language or submissions[upload].language in (required_language, "")
    ]
    if not eligible:
        return replace(
            _build_unrunnable_submission(files, submissions, required_language),
            late=any(upload.late for upload in files),
        )
    if len(eligible) > 1:
        eligible.sort(
            key=lambda upload: (
                _has_no_attempted_task(submissions[upload], exercise),
                upload in included,
            )
        )
    best, *others = eligible
    documents = [upload for upload in files if upload.read and suffixes.is_document(upload.name)]
    if documents and _has_no_attempted_task(submissions[best], exercise):
        reason = (
            f"{best.display_path} attempts no task, and we cannot read {_format_uploads(documents)}"
        )
        return replace(
            build_unreadable_submission("", reason), late=any(upload.late for upload in files)
        )
    independent = {upload: submissions[upload] for upload in others if upload not in included}
    task_files = _find_files_for_unattempted_tasks(best, submissions[best], independent, exercise)
    included |= {
        upload
        for upload in task_files.values()
        if not _has_common_task(submissions[upload], submissions[best], exercise)
    }
    ambiguity_notes, other_notes = _describe_skipped_files(
        best,
        [upload for upload in others if upload not in included],
        [upload for upload in files if upload not in included],
        exercise,
    )
    notes = (*submissions[best].notes, *ambiguity_notes, *other_notes)
    return replace(
        submissions[best],
        notes=notes,
        late=any(upload.late for upload in (best, *task_files.values())),
        is_ambiguous=bool(ambiguity_notes),
        submissions_by_task={task: submissions[upload] for task, upload in task_files.items()},
    )


def _find_files_for_unattempted_tasks(
    best: Upload, submission: Submission, others: Mapping[Upload, Submission], exercise: Exercise
) -> dict[str, Upload]:
    """Map each task that `best` does not attempt to a sibling file in `others` that does.

    A student may submit one file per task in the same directory, with no `import` or `use`.
    """
    task_files: dict[str, Upload] = {}
    for upload, other in others.items():
        is_sibling = (upload.attempt, upload.parts[:-1]) == (best.attempt, best.parts[:-1])
        is_copy = _has_name_ignoring_copy_suffix(
            upload, best.name
        ) or _has_name_ignoring_copy_suffix(best, upload.name)
        is_same_language = other.language and other.language == submission.language
        if is_sibling and is_same_language and not is_copy and not _is_test_file(upload, exercise):
            task_files = dict.fromkeys(find_attempted_tasks(other, exercise), upload) | task_files
    attempted = find_attempted_tasks(submission, exercise) if task_files else []
    return {task: upload for task, upload in task_files.items() if task not in attempted}


def _has_common_task(first: Submission, second: Submission, exercise: Exercise) -> bool:
    return bool(
        {*find_attempted_tasks(first, exercise)} & {*find_attempted_tasks(second, exercise)}
    )


def _has_no_attempted_task(submission: Submission, exercise: Exercise) -> bool:
    return bool(submission.language) and not find_attempted_tasks(submission, exercise)


def _has_name_ignoring_copy_suffix(upload: Upload, name: str) -> bool:
    """Return whether `upload` is called `name`, ignoring a copy suffix as in `util-1.py`."""
    has_same_stem = classify_name([upload.name], suffixes.strip_suffix(name)) is NameMatch.EXACT
    return has_same_stem and suffixes.infer_language(upload.name) == suffixes.infer_language(name)


def _resolve_dependencies(
    main: Upload, submission: Submission, code_files: Sequence[Upload], exercise: Exercise
) -> tuple[Submission, set[Upload]]:
    """Return `submission` with its dependencies attached, and the uploads that supplied them.

    An `import` or a `use` resolves to the latest file of that name in the nearest directory.
    """
    dependencies = set[Upload]()

    def read_dependency(path: str) -> str | None:
        *directories, name = PureWindowsPath(path).parts or [""]
        expected_directory = (*main.parts[:-1], *directories)
        matches = [
            upload
            for upload in code_files
            if upload is not main and _has_name_ignoring_copy_suffix(upload, name)
        ]
        if LANGUAGES[submission.language].has_exact_import_paths:
            matches = [upload for upload in matches if _is_in_directory(upload, directories)]
        if not matches:
            return None

        def rank_match(upload: Upload) -> tuple[int, ...]:
            return (
                -upload.attempt,
                upload.parts[:-1] != expected_directory,
                -upload.copy_number,
                len(upload.parts),
            )

        best = min(matches, key=rank_match)
        dependencies.add(best)
        with suppress(*READ_ERRORS):
            return read_upload(best).text
        return None

    return attach_dependencies(submission, exercise, read_dependency), dependencies


def _is_in_directory(upload: Upload, directories: Sequence[str]) -> bool:
    """Return whether the parent path of `upload` ends with `directories`."""
    return not directories or list(upload.parts[-1 - len(directories) : -1]) == directories


def _build_unrunnable_submission(
    files: Sequence[Upload], submissions: dict[Upload, Submission], required_language: str | None
) -> Submission:
    """Return a submission whose `text` explains why none of `files` can be run.

    A PDF or a link may be student work that the grader cannot read.
    """
    if unreadable_files := [upload for upload in files if upload.error_message]:
        return build_unreadable_submission(
            "", f"could not open {_format_uploads(unreadable_files)}"
        )
    if submissions and required_language:
        other = next(iter(submissions.values()))
        language = LANGUAGE_NAMES[other.language]
        return Submission(
            "",
            "",
            f"{other.file} is {language}, but {LANGUAGE_NAMES[required_language]} is required",
        )
    has_code = any(suffixes.is_code(upload.name) for upload in files)
    if any(suffixes.is_document(upload.name) for upload in files) or (files and not has_code):
        return build_unreadable_submission(
            "", f"there is no code that we can read; found {_format_uploads(files)}"
        )
    return Submission(
        "", "", f"there is nothing to mark; found {_format_uploads(files) or 'no files'}"
    )


def _describe_skipped_files(
    best: Upload, others: Sequence[Upload], files: Sequence[Upload], exercise: Exercise
) -> tuple[list[str], list[str]]:
    """Return notes on ungraded files: those that make `best` ambiguous, and the other notes."""
    competitors = [
        upload
        for upload in others
        if _compute_rank_key(upload, exercise) <= _compute_rank_key(best, exercise)
    ]
    later = [
        upload
        for upload in others
        if upload.upload_id > best.upload_id
        and upload not in competitors
        and not _is_test_file(upload, exercise)
    ]
    later += [upload for upload in files if upload.attempt > best.attempt]
    remaining = [upload for upload in others if upload not in competitors and upload not in later]
    ambiguity_notes, other_notes = [], []
    if competitors:
        ambiguity_notes.append(
            f"{AMBIGUOUS_CHOICE_MESSAGE}: marked {best.display_path}, "
            f"and not {_format_uploads(competitors)}"
        )
    if later:
        ambiguity_notes.append(
            f"{AMBIGUOUS_CHOICE_MESSAGE}: marked {best.display_path}, "
            f"but {_format_uploads(later)} came later"
        )
    if remaining:
        other_notes.append(f"not marked: {_format_uploads(remaining)}")
    if unreadable_files := [upload for upload in files if upload.error_message]:
        other_notes.append(
            f"never run, as we could not open it: {_format_uploads(unreadable_files)}"
        )
    return ambiguity_notes, other_notes


def _is_test_file(upload: Upload, exercise: Exercise) -> bool:
    return classify_name(upload.parts, exercise.name) is NameMatch.TEST


def _compute_rank_key(upload: Upload, exercise: Exercise) -> tuple[int, ...]:
    """Return a sort key: latest attempt, then best name, then latest copy, then shallowest path.

    Test files sort last. A late upload ranks as more recent than any copy that was on time.
    """
    name_match = classify_name(upload.parts, exercise.name)
    is_test = name_match is NameMatch.TEST
    return (
        is_test,
        -upload.attempt,
        name_match,
        not upload.late,
        -upload.copy_number,
        len(upload.parts),
    )


def _compute_tiebreak_key(upload: Upload) -> tuple[int, ...]:
    is_source_file = upload.name.lower().endswith((".py", ".sml"))
    return (
        not suffixes.is_code(upload.name),
        -upload.upload_id,
        not is_source_file,
        len(upload.name),
    )


def _read_candidates(
    ranked: Sequence[Upload], exercise: Exercise
) -> Iterator[tuple[Upload, Submission]]:
    """Yield each upload in `ranked` that may be the solution, with its submission.

    A file that is not named after `exercise` must mention a task, unless it is the only code file.
    """
    names = {name.rstrip("'") for task in exercise.tasks for name in (task.name, task.sml_name)}
    task_pattern = re.compile(rf"\b(?:{'|'.join(map(re.escape, names))})\b")
    is_only_file = len(ranked) == 1 and len(ranked[0].parts) == 1
    unreadable_files = []
    for upload in ranked:
        has_exercise_name = classify_name(upload.parts, exercise.name) is NameMatch.EXACT
        is_presumed_solution = suffixes.is_code(upload.name) and (has_exercise_name or is_only_file)
        try:
            submission = read_upload(upload)
        except READ_ERRORS as error:
            if is_presumed_solution:
                yield (
                    upload,
                    build_unreadable_submission(upload.display_path, describe_error(error)),
                )
            elif suffixes.is_code(upload.name):
                unreadable_files.append(
                    (
                        upload,
                        build_unreadable_submission(upload.display_path, describe_error(error)),
                    )
                )
            continue
        if submission.language and (
            is_presumed_solution
            or task_pattern.search("\n".join([submission.text, *submission.non_code_cells]))
        ):
            yield upload, submission
    yield from unreadable_files  # any of these may be the solution, if no other file is


def _format_uploads(uploads: Sequence[Upload]) -> str:
    return a_few(uploads, MAX_LISTED_FILES)
