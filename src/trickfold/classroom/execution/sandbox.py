"""The sandbox for workers that run submitted code.

Linux's Landlock lets a process drop its own access rights irreversibly. A worker can still read
system files and write to its own directory. If the kernel is recent enough, the worker also loses
network access and cannot signal processes outside the sandbox.
"""

import os
import subprocess
import sys
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cache
from pathlib import Path

if sys.platform == "linux":
    import landlockpy  # unlike `landlock`, it covers the network and signals, and is typed

NOBODY_UID = 65534
"""The uid of the user nobody, who owns no files."""
HOME_SUBDIRECTORY = "home"
"""The only subdirectory of a worker's directory in which it may create and delete files."""
SYSTEM_PATHS = (
    *("/usr", "/bin", "/sbin", "/lib", "/lib32", "/lib64", "/etc", "/opt", "/nix/store"),
    *("/proc/cpuinfo", "/proc/meminfo", "/proc/stat", "/sys/devices/system/cpu"),
    *("/dev/urandom", "/dev/random", "/dev/zero"),
)


@dataclass(frozen=True)
class AccessRules:
    """The paths that a worker may access outside its own directory."""

    readable: tuple[str, ...]
    listable: tuple[str, ...]
    """Directories whose entries the worker may list, which Python's import system requires."""


@dataclass(frozen=True)
class SandboxPolicy:
    """The restrictions on a worker. Without Landlock, only `user` has any effect."""

    private_paths: frozenset[Path] = frozenset()
    """Files and directories that a worker may not read, even inside a readable directory."""
    user: int | None = None
    """The uid under which each worker runs."""

    def build_access_rules(
        self, runtime_paths: Sequence[str], searched: Sequence[str] = ()
    ) -> AccessRules | None:
        """Return the Landlock rules for a worker, or `None` if Landlock is unavailable.

        `runtime_paths` hold the language's installation. `searched` is its library search path.
        """
        if not is_sandbox_supported():
            return None
        library_paths = _resolve_existing_paths(searched)
        private_ancestors = {directory for path in self.private_paths for directory in path.parents}
        # The directory of a private file is also private, unless it is a root or a package.
        private_parents = {path.parent for path in self.private_paths if path.is_file()}
        packages = {
            directory for directory in private_parents if (directory / "__init__.py").exists()
        }
        roots = {*_resolve_existing_paths([*SYSTEM_PATHS, *runtime_paths]), *library_paths}
        private_paths = self.private_paths | (private_parents - roots - packages)
        readable = [
            path
            for root in roots
            for path in _find_public_paths(root, private_paths, private_ancestors)
        ]
        return AccessRules(
            tuple(map(str, readable)), tuple(map(str, library_paths - private_paths))
        )


def resolve_paths(paths: Iterable[str | Path]) -> frozenset[Path]:
    """Return `paths` as absolute paths with symbolic links resolved."""
    return frozenset(Path(os.path.realpath(path)) for path in paths)


def _resolve_existing_paths(paths: Iterable[str]) -> frozenset[Path]:
    return frozenset(filter(os.path.exists, resolve_paths(paths)))


def _find_public_paths(
    path: Path, private_paths: frozenset[Path], private_ancestors: set[Path]
) -> Iterator[Path]:
    """Yield `path`, or the paths below it that contain none of `private_paths`.

    Landlock has only allow rules, so a directory in `private_ancestors` is allowed entry by entry.
    """
    if path in private_paths:
        return
    if path not in private_ancestors:
        yield path
        return
    with suppress(OSError):
        for entry in filter(_is_library_candidate, path.iterdir()):
            yield from _find_public_paths(entry, private_paths, private_ancestors)


def _is_library_candidate(entry: Path) -> bool:
    """Return whether `entry` could be a package or a module.

    This excludes `.git`, `__pycache__` and editor backups, which may hold a copy of the exercise.
    """
    if entry.is_symlink() or entry.name.startswith((".", "__pycache__")):
        return False
    return entry.is_dir() or entry.suffix == ".py" or ".so" in entry.suffixes


@cache
def is_sandbox_supported() -> bool:
    """Return whether Landlock is available."""
    with suppress(OSError):  # a container may block even this system call
        return sys.platform == "linux" and landlockpy.supported()
    return False


def can_become_nobody() -> bool:
    """Return whether this process is root, and the user nobody can import trickfold."""
    if os.name != "posix" or os.geteuid() != 0:
        return False
    with suppress(OSError):
        probe_command = [sys.executable, "-c", "import trickfold"]
        return (
            subprocess.run(probe_command, cwd="/", user=NOBODY_UID, capture_output=True).returncode
            == 0
        )
    return False


def apply_sandbox(access_rules: AccessRules, directory: Path) -> None:
    """Restrict the current thread, and every process that it starts, to `access_rules`.

    The grader reads and writes the files in `directory`. The worker may therefore write to those
    files, but may not replace one with a link to another file.
    """
    access, scope = landlockpy.AccessFS, landlockpy.Scope
    write_access = access.READ_FILE | access.WRITE_FILE | access.TRUNCATE
    device_access = access.MAKE_CHAR | access.MAKE_BLOCK
    with landlockpy.Ruleset(scoped=scope.SIGNAL | scope.ABSTRACT_UNIX_SOCKET) as ruleset:
        for path in access_rules.readable:
            list_access = access.READ_DIR if os.path.isdir(path) else access.NONE  # noqa: PTH112
            with suppress(FileNotFoundError):
                ruleset.allow_path(path, access.READ_FILE | access.EXECUTE | list_access)
        for path in filter(os.path.isdir, access_rules.listable):
            ruleset.allow_path(path, access.READ_DIR)
        ruleset.allow_path(os.devnull, write_access)
        ruleset.allow_path(directory, write_access | access.READ_DIR)
        ruleset.allow_path(directory / HOME_SUBDIRECTORY, ruleset.handled_fs & ~device_access)
        ruleset.restrict()
