"""Run Rate Five from this folder, with nothing installed but Python.

    python3 run.py serve      start the site; any other `ratefive` command works too
    python3 run.py test       run the quick tests, or all with --all; other arguments go to pytest
    python3 run.py add-spark  install the `spark` extra, a download of about 450 MB
    python3 run.py pin        for contributors: write requirements*.txt from pyproject.toml, with uv

The first run makes an environment in .venv. Later runs install only when a requirement changed.
"""

import sys

# Before anything that an older Python or Windows would trip over.
if sys.version_info < (3, 11):  # noqa: UP036
    sys.exit(f"Rate Five needs Python 3.11 or later, and this is {sys.version.split()[0]}.")
if sys.platform == "win32":
    sys.exit("Rate Five's web server doesn't run on Windows itself; use WSL or Docker.")

import fcntl
import hashlib
import os
import platform
import shutil
import subprocess
from pathlib import Path

ROOT = Path(__file__).resolve().parent
ENVIRONMENT = ROOT / ".venv"
PYTHON = ENVIRONMENT / "bin" / "python"
RATEFIVE = ENVIRONMENT / "bin" / "ratefive"
SPARK_PINS = "requirements-spark.txt"


def main(arguments: list[str]) -> None:
    # Packages are installed uncompiled. With this set, every job would compile them again.
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
    command = arguments[0] if arguments else None
    if command == "pin":
        pin(arguments[1:])
    elif command == "add-spark":
        prepare(with_test_tools=False)
        # PySpark has no wheel. It is Python and jars, so building one needs no compiler.
        install(SPARK_PINS, "--no-binary=pyspark", "--requirement", SPARK_PINS)
    elif command == "test":
        prepare(with_test_tools=True)
        run_tests(arguments[1:])
    else:
        prepare(with_test_tools=False)
        os.execv(RATEFIVE, [str(RATEFIVE), *arguments])


def run_tests(pytest_arguments: list[str]) -> None:
    # Whole files go to each process, since a file's tests share servers and trained models.
    in_parallel = ["-n=auto", "--maxprocesses=4", "--dist=loadfile", "--no-loadscope-reorder"]
    os.environ.update(OMP_NUM_THREADS="1", OPENBLAS_NUM_THREADS="1")  # the processes fill the cores
    os.chdir(ROOT)
    os.execv(PYTHON, [str(PYTHON), "-m", "pytest", *in_parallel, *pytest_arguments])


def prepare(with_test_tools: bool) -> None:
    with Path(__file__).open() as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)  # `serve` and `test` may be started side by side
        if not PYTHON.exists() or not PYTHON.with_name("pip").exists():
            create_environment()
        install("requirements.txt", "--requirement", "requirements.txt")
        install("pyproject.toml", "--no-deps", "--editable", ".")
        if with_test_tools:
            install("requirements-dev.txt", "--requirement", "requirements-dev.txt")


def create_environment() -> None:
    run(
        [sys.executable, "-m", "venv", "--clear", str(ENVIRONMENT)],
        failure="Python couldn't make an environment. On Debian or Ubuntu, install python3-venv.",
    )


def install(source: str, *pip_arguments: str) -> None:
    """Run pip, unless it last succeeded with the same `source` file in the same folder."""
    stamp = ENVIRONMENT / f"{source}.installed"
    fingerprint = hashlib.sha256(bytes(ROOT) + (ROOT / source).read_bytes()).hexdigest()
    if stamp.exists() and stamp.read_text() == fingerprint:
        return
    print(f"Installing from {source} into {ENVIRONMENT} ...", file=sys.stderr)
    stamp.unlink(missing_ok=True)
    # Most modules are never imported, so compiling them all would only delay the first start.
    options = ["--quiet", "--disable-pip-version-check", "--only-binary=:all:", "--no-compile"]
    run(
        [str(PYTHON), "-m", "pip", "install", *options, *pip_arguments],
        failure=f"Installing from {source} failed, for the reason above. {likely_cause()}".strip(),
    )
    stamp.write_text(fingerprint)


def likely_cause() -> str:
    """llvmlite, which compiles the models, has wheels for fewer systems than the other packages."""
    machine = platform.machine()
    if sys.platform == "darwin" and machine != "arm64":
        return (
            "llvmlite has no build for Intel Macs; use Docker. "
            "On Apple silicon, delete .venv and use a Python built for arm64."
        )
    if sys.platform == "linux" and (machine not in ("x86_64", "aarch64") or sys.maxsize < 2**32):
        return "llvmlite needs a 64-bit system and Python, on x86 or Arm."
    if sys.platform == "linux" and platform.libc_ver()[0] != "glibc":
        return "llvmlite has no build for a Linux without glibc, such as Alpine; use Docker."
    if sys.version_info >= (3, 14):
        return "If a package has no version for this Python, delete .venv and use 3.11 to 3.13."
    return ""


def pin(uv_arguments: list[str]) -> None:
    """Pin for every supported system and Python. Pins stay as they are without `--upgrade`."""
    if not shutil.which("uv"):
        sys.exit("Pinning needs uv, which `pip install uv` provides.")
    sources = {
        "requirements.txt": ["pyproject.toml"],
        "requirements-dev.txt": ["--group=dev", "--constraint=requirements.txt"],
        SPARK_PINS: [
            "pyproject.toml",
            "--extra=spark",
            "--constraint=requirements.txt",
            "--no-annotate",
        ],
    }
    options = ["--quiet", "--universal", "--python-version=3.11", *uv_arguments]
    header = "--custom-compile-command=python3 run.py pin"
    for output, source in sources.items():
        run(
            ["uv", "pip", "compile", *source, *options, header, f"--output-file={output}"],
            failure=f"{output} couldn't be written, for the reason above.",
        )


def run(command: list[str], failure: str) -> None:
    # Standard output is kept for results, as in `run.py predict pairs.csv > ratings.csv`.
    if subprocess.run(command, cwd=ROOT, stdin=subprocess.DEVNULL, stdout=sys.stderr).returncode:
        sys.exit(failure)


if __name__ == "__main__":
    try:
        main(sys.argv[1:])
    except KeyboardInterrupt:
        sys.exit(130)
