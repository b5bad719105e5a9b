"""Builders for class downloads (directories, zip and tar archives), and a sample exercise."""

import io
import tarfile
import zipfile

from trickfold.classroom.submissions import discovery

from marked import load_cached_suite

DOUBLE_EXERCISE = """
from trickfold.classroom import task
@task(points=3)
def double(n: int) -> int: return 2 * n
def same(n: int) -> int: return n
"""
CORRECT_SUBMISSION = "def double(n): return n + n\ndef same(n): return n\n"
PARTIAL_SUBMISSION = "def double(n): return n\ndef same(n): return n\n"


def _encode_content(content):
    return content if isinstance(content, bytes) else content.encode()


def build_zip(files, compression=zipfile.ZIP_DEFLATED):
    """Return the bytes of a zip archive of `files`, a mapping from path to content."""
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", compression) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return buffer.getvalue()


def build_tar(files, mode="w:gz"):
    """Return the bytes of a tar archive of `files`, a mapping from path to content."""
    buffer = io.BytesIO()
    with tarfile.open(fileobj=buffer, mode=mode) as archive:
        for name, content in files.items():
            member = tarfile.TarInfo(name)
            member.size = len(_encode_content(content))
            archive.addfile(member, io.BytesIO(_encode_content(content)))
    return buffer.getvalue()


def write_files(directory, files):
    """Write `files`, a mapping from relative path to content, and return `directory`."""
    for name, content in files.items():
        (directory / name).parent.mkdir(parents=True, exist_ok=True)
        (directory / name).write_bytes(_encode_content(content))
    return directory


def collect_download(*paths, required_language=None):
    """Return the submissions and warnings collected from `paths` for the sample exercise."""
    return discovery.collect_by_student(
        list(map(str, paths)), load_cached_suite(DOUBLE_EXERCISE).exercise, required_language
    )


def collect_by_student_label(path, required_language=None):
    """Return a mapping from student label to the submission selected from `path`."""
    return {
        str(submission.student): submission
        for submission in collect_download(path, required_language=required_language).submissions
    }
