"""The sandbox: a submission cannot delete files, read solutions or abort grading of the class."""

import json
import os
import shutil
import socket
import subprocess
import sys
import sysconfig
from pathlib import Path
from tempfile import TemporaryDirectory

import pytest

from trickfold.classroom import check
from trickfold.classroom.execution.sandbox import NOBODY_UID, is_sandbox_supported

from downloads import CORRECT_SUBMISSION, write_files
from helpers import ROOT, for_each_compiler_unmarked, run_trickfold, start_process_group

pytestmark = pytest.mark.skipif(not is_sandbox_supported(), reason="this system has no Landlock")
slow = pytest.mark.slow
requires_root = pytest.mark.skipif(os.geteuid() != 0, reason="only root can become another user")

EXERCISE = "def double(n: int) -> int: return 2 * n  # SECRET\ndef same(n: int) -> int: return n\n"
WITHOUT_LANDLOCK = "import landlockpy; landlockpy.supported = lambda: False\nfrom trickfold.cli import main; main()"


@pytest.fixture
def course_directory(tmp_path):
    return write_files(
        tmp_path, {"week.py": EXERCISE, "mine.txt": "SECRET", "class/bo.py": "# SECRET"}
    )


def grade_in_course(course_directory, source, suffix="py", **options):
    """Return the marks for `source`, with `COURSE` replaced by the path of `course_directory`."""
    file = course_directory / "class" / f"ann.{suffix}"
    file.write_text(source.replace("COURSE", str(course_directory)))
    return check(course_directory / "week.py", file, **options)


@pytest.mark.parametrize(
    "denied_code",
    [
        "os.remove('COURSE/mine.txt')",
        "open('COURSE/mine.txt', 'w')",
        "open('../mine.txt', 'w')",
        "os.rename('COURSE/mine.txt', 'taken')",
        "print(open('COURSE/week.py').read())",
        "print(open('COURSE/class/bo.py').read())",
        "print(os.listdir(os.environ['TMPDIR'] + '/../..'))",
        "os.remove('../printed'); os.symlink('COURSE/week.py', '../printed')",
        "import shutil; shutil.rmtree(os.getcwd())",
    ],
)
def test_denied_statement_is_reported_and_tasks_pass(course_directory, denied_code):
    result = grade_in_course(course_directory, f"import os\n{denied_code}\n{CORRECT_SUBMISSION}")
    assert result and "ann.py:2: it raised PermissionError" in result.notes[0]
    assert "SECRET" not in str(result) and (course_directory / "mine.txt").read_text() == "SECRET"


def test_denied_access_fails_only_dependent_function(course_directory):
    result = grade_in_course(
        course_directory, f"{CORRECT_SUBMISSION}def double(n):\n    open('COURSE/mine.txt', 'w')"
    )
    assert result.passed == 1 and "(line 4)" in result.functions["double"].message
    assert grade_in_course(course_directory, "exec(open('COURSE/week.py').read())").passed == 0


def test_sandbox_allows_own_files_and_libraries(course_directory):
    write_files(course_directory, {"class/tools.py": "TWO = 2", "words.txt": "hello"})
    settings = (
        "from trickfold.classroom import Settings\nSETTINGS = Settings(support=('words.txt',))"
    )
    (course_directory / "week.py").write_text(f"{EXERCISE}{settings}")
    source = f"""
import decimal, sqlite3, tempfile, tools, yaml
tempfile.TemporaryFile().write(b"!")
open("notes", "w").write(open("words.txt").read() * tools.TWO)
{CORRECT_SUBMISSION}"""
    result = grade_in_course(course_directory, source)
    assert result and result.notes == ()


def test_sandbox_denies_network_and_signals(course_directory):
    with (
        socket.create_server(("127.0.0.1", 0)) as listener,
        start_process_group(["sleep", "60"]) as other_process,
    ):
        port = listener.getsockname()[1]
        source = f"import os, socket\nsocket.create_connection(('127.0.0.1', {port}))\n"
        result = grade_in_course(
            course_directory, f"{source}os.kill({other_process.pid}, 15)\n{CORRECT_SUBMISSION}"
        )
        assert [note.count("PermissionError") for note in result.notes] == [1, 1]
        assert other_process.poll() is None


@slow
@for_each_compiler_unmarked
def test_sandbox_denies_sml_access_to_course_files(course_directory, compiler):
    source = """val _ = OS.FileSys.remove "COURSE/mine.txt"
val _ = print (TextIO.inputAll (TextIO.openIn "COURSE/week.py"))
val _ = (TextIO.closeOut (TextIO.openOut "own"); OS.FileSys.mkDir "d"; OS.FileSys.chDir "d")
fun same (n : int) = n
fun double n =
  (TextIO.openOut "COURSE/mine.txt"; 2 * n)"""
    result = grade_in_course(course_directory, source, "sml", compiler=compiler.name)
    assert result.passed == 1 and "line 6 is refused" in result.functions["double"].message
    assert [note.split(":")[1] for note in result.notes] == ["1", "2"]
    assert "SECRET" not in str(result) and (course_directory / "mine.txt").read_text() == "SECRET"


@slow
def test_sandbox_hides_private_files_on_pythonpath(course_directory):
    private_files = ["week.py", "week.py~", ".git/week.py", "class/bo.py", "cache/trickfold/kept"]
    read_statements = "".join(
        f"print(open('{course_directory}/{name}').read())\n" for name in private_files
    )
    source = f"from week import double\nfrom library import same\n{read_statements}"
    write_files(
        course_directory,
        dict.fromkeys(private_files, EXERCISE)
        | {"library.py": CORRECT_SUBMISSION, "class/ann.py": source},
    )
    environment = {"PYTHONPATH": ".", "XDG_CACHE_HOME": str(course_directory / "cache")}
    completed = run_trickfold(
        "check", "week.py", "class", "--json", cwd=course_directory, **environment
    )
    ann_result = json.loads(completed.stdout.splitlines()[0])
    assert (ann_result["passed"], ann_result["functions"]["same"]["verdict"]) == (1, "pass")
    assert "SECRET" not in completed.stdout


DISRUPTIVE_SUBMISSIONS = {
    "class/ann.py": "import os, shutil\nshutil.rmtree(os.path.dirname(os.getcwd()))",
    "class/bo.py": "import os\nos.chmod('../printed', 0); os.chmod('..', 0)",
    "class/cy.py": "import os\nfor fd in range(3, 30):\n try: os.write(fd, b'?\\n')\n except: pass",
    "class/di.py": "import os, signal\nos.kill(os.getpid(), signal.SIGSTOP)",
    "class/ed.py": "import os\nos.closerange(0, 99)",
    "class/zoe.py": CORRECT_SUBMISSION,
}
CHECK_CLASS_ARGUMENTS = (
    "check",
    "week.py",
    "class",
    "--by-student",
    "--csv",
    "out.csv",
    "--feedback",
    "back",
)


def assert_all_submissions_graded(course_directory, completed):
    assert completed.returncode == 1 and "Traceback" not in completed.stderr, completed.stderr
    assert "zoe,,,class/zoe.py,pass,pass" in (course_directory / "out.csv").read_text("utf-8-sig")
    assert len(list((course_directory / "back").iterdir())) == len(DISRUPTIVE_SUBMISSIONS)


@slow
def test_class_is_graded_despite_disruptive_submissions(course_directory):
    assert_all_submissions_graded(
        course_directory,
        run_trickfold(
            *CHECK_CLASS_ARGUMENTS, cwd=write_files(course_directory, DISRUPTIVE_SUBMISSIONS)
        ),
    )


@pytest.fixture
def public_installation():
    """Yield a course directory that any user can reach, and a function that runs Python in it.

    The interpreter imports copies of trickfold and its dependencies.
    """
    with TemporaryDirectory() as name:
        root = Path(name)
        root.chmod(0o777)
        dependencies = "toolz", "returns", "click", "platformdirs", "landlockpy", "pygments"
        for library in dependencies:
            shutil.copytree(Path(sysconfig.get_path("purelib"), library), root / "lib" / library)
        shutil.copy(Path(sysconfig.get_path("purelib"), "typing_extensions.py"), root / "lib")
        shutil.copytree(ROOT / "src/trickfold", root / "lib/trickfold")
        course_directory = write_files(root / "course", {"week.py": EXERCISE, "mine.txt": "SECRET"})
        env = {"PYTHONPATH": str(root / "lib"), "HOME": str(course_directory), "PATH": os.defpath}

        def run_python(*arguments, **options):
            command = [os.path.realpath(sys.executable), *arguments]
            return subprocess.run(
                command, cwd=course_directory, env=env, capture_output=True, text=True, **options
            )

        yield course_directory, run_python


@slow
@requires_root
def test_sandbox_works_for_unprivileged_user(public_installation):
    course_directory, run_python = public_installation
    denied_code = f'val _ = OS.FileSys.remove "{course_directory}/mine.txt"\nfun double n = 2 * n'
    write_files(
        course_directory,
        DISRUPTIVE_SUBMISSIONS
        | {"class/ed.py": f"import os\nos.remove('{course_directory}/mine.txt')"},
    )
    (course_directory / "fay.sml").write_text(denied_code)
    subprocess.run(["chown", "-R", str(NOBODY_UID), course_directory], check=True)
    assert_all_submissions_graded(
        course_directory, run_python("-m", "trickfold", *CHECK_CLASS_ARGUMENTS, user=NOBODY_UID)
    )
    for compiler in ("polyml", "smlnj"):
        command = "-m", "trickfold", "check", "week.py", "fay.sml", "--compiler", compiler
        assert "1 of 2 pass" in run_python(*command, user=NOBODY_UID).stdout
    assert (course_directory / "mine.txt").exists()


@slow
@requires_root
@pytest.mark.parametrize(
    ("file", "source"),
    [
        ("week.py", "print(open('COURSE/week.py').read())\ndef double(n): return 2 * n"),
        (
            "week.sml",
            'val _ = print (TextIO.inputAll (TextIO.openIn "COURSE/week.py"))\nfun double n = 2 * n',
        ),
    ],
)
def test_root_runs_submissions_as_nobody_without_landlock(public_installation, file, source):
    course_directory, run_python = public_installation
    write_files(course_directory, {f"ann/{file}": source.replace("COURSE", str(course_directory))})
    (course_directory / "week.py").chmod(0o600)
    run_python(
        "-c", WITHOUT_LANDLOCK, "check", "week.py", "ann", "--unconfined", "--gradescope", "r.json"
    )
    results = (course_directory / "r.json").read_text()
    assert [test["score"] for test in json.loads(results)["tests"]] == [1, 0]
    assert "SECRET" not in results and "Permission denied" in results


@slow
def test_class_grading_requires_unconfined_flag_without_landlock(course_directory):
    def run_python(*arguments):
        command = [sys.executable, "-c", WITHOUT_LANDLOCK, "check", "week.py", *arguments]
        env = {**os.environ, "PYTHONPATH": "."}
        return subprocess.run(
            command, cwd=course_directory, env=env, capture_output=True, text=True
        )

    write_files(
        course_directory, {"class/ann.py": "from week import double\ndef same(n): return n"}
    )
    for arguments in (["class"], ["class/ann.py", "--by-student"]):
        rejected_run = run_python(*arguments)
        assert (rejected_run.returncode, rejected_run.stdout) == (
            2,
            "",
        ) and "--unconfined" in rejected_run.stderr
    assert "ann.py: 1 of 2 pass" in run_python("class/ann.py").stdout
    assert "ann.py: 1 of 2 pass" in run_python("class", "--unconfined").stdout
