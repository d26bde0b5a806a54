import os
import signal
import stat
import subprocess
import sys
import time

import psutil
import pytest

from gateway.errors import SetupError
from gateway.local.children import Child

FAMILY = """
import os, signal, subprocess, sys, time
signal.signal(signal.SIGTERM, signal.SIG_IGN)
worker = subprocess.Popen([sys.executable, "-c", "import time; time.sleep(600)"])
print(os.getpid(), worker.pid, flush=True)
time.sleep(600)
"""


def child(tmp_path, code, **options):
    log = tmp_path / "logs" / "child.log"
    return Child("It", [sys.executable, "-c", code], environment={}, log=log, **options)


def eventually(check):
    deadline = time.monotonic() + 30
    while not (result := check()):
        assert time.monotonic() < deadline
        time.sleep(0.05)
    return result


def family(log):
    words = eventually(lambda: log.exists() and log.read_text().endswith("\n") and log.read_text())
    return [int(pid) for pid in words.split()]


def gone(pid):
    try:
        return psutil.Process(pid).status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


def test_a_child_that_ignores_term_is_killed_with_its_workers(tmp_path):
    with child(tmp_path, FAMILY, grace_seconds=0.2) as running:
        pids = family(running.log)
    assert eventually(lambda: all(map(gone, pids)))


def test_children_and_the_record_go_when_the_launcher_is_killed(tmp_path):
    record, log = tmp_path / "launch.json", tmp_path / "child.log"
    record.touch()
    launcher = f"""
import sys, time, pathlib
from gateway.local.children import Child
child = Child("It", [sys.executable, "-c", {FAMILY!r}], environment={{}}, grace_seconds=0.2,
              log=pathlib.Path({str(log)!r}), removes=pathlib.Path({str(record)!r}))
time.sleep(600)
"""
    with subprocess.Popen([sys.executable, "-c", launcher]) as process:
        try:
            pids = family(log)
        finally:
            process.kill()
    assert eventually(lambda: all(map(gone, pids)) and not record.exists())


def test_a_killed_tether_takes_its_command_along(tmp_path):
    with child(tmp_path, FAMILY) as running:
        pids = family(running.log)
        os.kill(running.group, signal.SIGKILL)
        assert eventually(lambda: all(map(gone, pids)))


def test_a_failure_gives_the_status_and_the_logs_end_without_escapes(tmp_path):
    code = r"print('\x1b[31mno disk\x1b[0m \x1b]0;title\x07'); raise SystemExit(3)"
    with child(tmp_path, code) as running, pytest.raises(SetupError) as failure:
        running.finish("Try again.")
    message = str(failure.value)
    assert "exit status 3" in message and "no disk" in message and message.endswith("Try again.")
    assert "\x1b" not in message and "\x07" not in message


def test_a_key_that_a_child_logs_is_not_repeated(tmp_path):
    command, key = ["/bin/sh", "-c", "echo refused $LLM_API_KEY"], {"LLM_API_KEY": "sk-12345678"}
    with Child("It", command, environment=key, log=tmp_path / "log") as running:
        running.finish("")
    assert running.explain().endswith("refused [hidden]")


def test_a_command_that_cannot_start_is_not_blamed_on_memory(tmp_path):
    with Child("It", [tmp_path / "absent"], environment={}, log=tmp_path / "log") as running:
        assert running.ended(within=30)
    assert "No such file" in running.explain() and "memory" not in running.explain()


def test_the_log_and_what_a_child_writes_are_private(tmp_path):
    with child(tmp_path, "open('made', 'w').close()") as running:
        running.finish("")
    for path in (running.log, running.log.with_name("made")):
        assert stat.S_IMODE(path.stat().st_mode) == 0o600
