import shutil
import subprocess
from pathlib import Path

import pytest

from gateway.cli.adding.discovery import Filter, find
from tests.support.adding import add

RULES = {
    ".gitignore": "*.log\n/docs/top.md\nbuild/\n!build/back.md\ntracked*\nspace\\ \n\\#x\na/**/z\n",
    ".git/info/exclude": "private.md\nback.md\n",
    "docs/.gitignore": "!keep.log\n!back.md\ncache/*\n!cache/keep.md\n!logs\n[\n[[:digit:]]\n",
    "docs/only/.gitignore": "*\n!*/\n!*.md\n",
}
FILES = (
    "x.log,keep.log,top.md,sub/top.md,build/back.md,sub/build,private.md,back.md,cache/x.md,"
    "cache/keep.md,logs/x.log,only/x.txt,only/deep/x.txt,only/deep/x.md,tracked.md,tracked2.md,"
    "7,space ,#x,a/b/z,build/tracked.md"
)


def taken(folder):
    found = find([Path(folder).resolve()], Filter(False, (), gitignore=True))
    return {one.path.relative_to(Path.cwd()).as_posix() for one in found if not one.skip}


@pytest.mark.skipif(not shutil.which("git"), reason="git is the reference")
def test_the_files_taken_are_those_that_git_lists(write, tmp_path, monkeypatch):
    def git(*arguments):
        return subprocess.run(
            ["git", *arguments], check=True, capture_output=True, text=True
        ).stdout

    monkeypatch.chdir(tmp_path)
    git("init")
    for name, rules in RULES.items():
        write(name, rules)
    for name in FILES.split(","):
        write(f"docs/{name}", name)
    git("add", "--force", "docs/tracked.md", "docs/build/tracked.md")
    for folder in ("docs", "docs/only/deep", "docs/build"):
        listed = git("ls-files", "-zco", "--exclude-standard", folder).split("\0")
        assert taken(folder) == {name for name in listed if name and "/." not in name}


def test_without_the_flag_they_are_sent_and_counted(g6, write):
    write("docs/.gitignore", "*.log\r\nbuild/ \r\n".encode("utf-16"))
    for name in ("a.md", "x.log", "build/b.md", "build/c.md"):
        write(f"docs/{name}", name)
    assert "Git ignores 3 of these files" in g6("add", "docs", "-d", "notes").stderr
    result = add(g6, "docs", "--gitignore")
    assert (result.json["counts"]["pending"], result.json["git_ignores"]) == (1, 0)
    assert add(g6, "docs/x.log", "--gitignore").json["counts"] == {"pending": 1}
