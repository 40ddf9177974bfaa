"""What only a real process can show."""

import os
import signal
import subprocess
import sys
from pathlib import Path

import pytest
from made_up import arff, table

LEAFRULE = [sys.executable, "-m", "leafrule"]
PLAIN = [
    sys.executable,
    "-c",
    "import sys; sys.modules['leafrule_compiled'] = None; import leafrule.__main__",
]
SETTINGS = os.environ | {"PYTHONPATH": str(Path(__file__).resolve().parents[2])}
pytestmark = pytest.mark.skipif(os.name != "posix", reason="needs signals and terminals")


def start(*arguments, stderr=subprocess.PIPE, program=LEAFRULE, **settings):
    return subprocess.Popen(
        [*program, *arguments], stdout=subprocess.PIPE, stderr=stderr, env=SETTINGS | settings
    )


def test_redirected_output_is_utf_8_whatever_the_consoles_encoding(write):
    out, _ = start("learn", write("größe,y\np,日\np,日\n"), PYTHONIOENCODING="ascii").communicate()
    assert "y = 日" in out.decode()


def test_a_console_that_lacks_a_character_gets_an_escape(write):
    import pty

    ours, theirs = pty.openpty()
    command = [*LEAFRULE, "learn", write("größe,y\np,日\np,日\n")]
    subprocess.run(command, stdout=theirs, env=SETTINGS | {"PYTHONIOENCODING": "ascii"}, check=True)
    assert b"y = \\u65e5" in os.read(ours, 1000)
    os.close(theirs)
    os.close(ours)


def test_a_closed_pipe_ends_quietly(write):
    process = start(
        "learn", write(arff(table(3, rows=900, noise=1)), "t.arff"), "--algorithm", "id3"
    )
    process.stdout.close()
    assert (len(process.stderr.readlines()), process.wait()) == (1, 141)


def test_long_work_shows_progress_and_ctrl_c_ends_it_cleanly(write, folder):
    import pty
    import termios

    data = write(arff(table(3, rows=40_000, noise=1, names=list("abcdefgh"))), "t.arff")
    ours, theirs = pty.openpty()
    termios.tcsetwinsize(theirs, (24, 80))
    before = signal.signal(
        signal.SIGINT, signal.default_int_handler
    )  # A background job ignores it.
    process = start(
        "learn",
        data,
        "--algorithm",
        "id3",
        "--save",
        "m.json",
        stderr=theirs,
        program=PLAIN,
    )
    signal.signal(signal.SIGINT, before)
    os.close(theirs)
    shown = b""
    while b"%|" not in shown:
        shown += os.read(ours, 1000)
    process.send_signal(signal.SIGINT)
    assert process.wait(30) == -signal.SIGINT
    assert [path.name for path in folder.iterdir()] == [data]
    os.close(ours)
