"""Sets mafiahost up in `.venv` beside this file, then runs it. Needs nothing but Python.

python start.py            the panel, on a game kept in the home folder (a double click does the same)
python start.py test       the tests
python start.py demo       or any other mafiahost command
"""

import hashlib
import io
import os
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parent
VENV = ROOT / ".venv"
PYTHON = VENV / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
GAME = Path.home() / "mafiahost-game"  # outside the program's folder, so that an update cannot take it along


def install(extras: str) -> bool:
    files = b"".join((ROOT / name).read_bytes() for name in ("pyproject.toml", "constraints.txt"))
    wanted = hashlib.sha256(files + bytes(ROOT) + sys.version.encode()).hexdigest()
    stamp = VENV / f"installed{extras}"
    if stamp.is_file() and stamp.read_text() == wanted and PYTHON.exists():
        return True
    print("Первый запуск: устанавливаю программу. Нужен интернет и пара минут…", file=sys.stderr, flush=True)
    if subprocess.call([sys.executable, "-m", "venv", str(VENV)]):
        return False
    pip = [str(PYTHON), "-m", "pip", "install", "--quiet", "--disable-pip-version-check", "-e", f".{extras}"]
    # The tested versions first; a Python newer than they are may need newer ones.
    if subprocess.call([*pip, "-c", "constraints.txt"], cwd=ROOT) and subprocess.call(pip, cwd=ROOT):
        return False
    stamp.write_text(wanted)
    return True


def main(arguments: list[str]) -> int:
    if isinstance(sys.stderr, io.TextIOWrapper):
        sys.stderr.reconfigure(encoding="utf-8")
    if sys.version_info[:2] < (3, 11):  # noqa: UP036 (this file is what an old Python meets first)
        print("Нужен Python 3.11 или новее: https://www.python.org/downloads/", file=sys.stderr)
        return 2
    testing = arguments[:1] == ["test"]
    if not install("[test]" if testing else ""):
        print("Установка не удалась; причина выше. Проверьте интернет и запустите ещё раз.", file=sys.stderr)
        return 2
    try:
        if testing:
            return subprocess.call([str(PYTHON), "-m", "pytest", "-n", "auto", *arguments[1:]], cwd=ROOT)
        return subprocess.call([str(PYTHON), "-P", "-m", "mafiahost", *(arguments or ["panel", "--game", str(GAME)])])
    except KeyboardInterrupt:
        return 0


if __name__ == "__main__":
    status = main(sys.argv[1:])
    if status and len(sys.argv) == 1 and sys.stdin and sys.stdin.isatty():
        input("Нажмите Enter, чтобы закрыть окно.")  # after a double click it would vanish with the message
    sys.exit(status)
