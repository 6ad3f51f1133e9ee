"""Runs the completions in the real shells, and the man page through a real formatter."""
import os
import pty
import re
import select
import shlex
import shutil
import subprocess
import unittest

from common import PROGRAM, ScratchTest, output_of

# What is typed, and the one word that it completes to.
CASES = {
    "tra": "trace",
    "bake --no-me": "--no-mesh",
    "trace --for": "--format",
    "bake --format fb": "fbx",
    "trace --format js": "jsonl",
    "bake --format=fb": "--format=fbx",
    "bake her": "hero.yaml",
    "bake hero.yaml -o her": "hero.yaml",
    "bake --search-path he": "heaps",
    "bake --fps her": "her",
    "schema ti": "timeline",
}


class ShellsTest(ScratchTest):
    def setUp(self) -> None:
        (self.scratch / "hero.yaml").touch()
        (self.scratch / "heaps").mkdir(exist_ok=True)

    def need(self, program: str) -> None:
        if shutil.which(program) is None:
            self.skipTest(f"{program} is not installed")

    def script(self, shell: str, name: str) -> str:
        self.need(shell)
        path = self.scratch / "scripts" / name
        output_of(PROGRAM, "completion", shell, "-o", path)
        return shlex.quote(str(path))

    def press_tab(self, shell: list[str], setup: str) -> None:
        """Types each case at a terminal, with posebake standing for a function that shows its last argument."""
        ours, theirs = pty.openpty()
        environment = {"PATH": os.environ["PATH"], "HOME": str(self.scratch), "TERM": "vt100"}
        with subprocess.Popen(shell, stdin=theirs, stdout=theirs, stderr=theirs, cwd=self.scratch, env=environment,
                              start_new_session=True) as process:
            def answer_to(keys: str) -> str:
                os.write(ours, keys.encode())
                seen = ""
                while not (found := re.search("<<([^%\r\n]*?)/?>>", seen)):
                    self.assertTrue(select.select([ours], [], [], 120)[0], f"no answer to {keys!r}: {seen!r}")
                    seen += os.read(ours, 4096).decode(errors="replace")
                return found[1]

            try:
                answer_to(f"stty cols 500; {setup}; posebake() {{ printf '<%s%s>>' '<' \"${{@: -1}}\"; }}; posebake\n")
                for typed, word in CASES.items():
                    with self.subTest(typed):
                        self.assertEqual(answer_to(f"posebake {typed}\t\n"), word)
            finally:
                process.kill()
                os.close(ours)
                os.close(theirs)

    def test_bash(self) -> None:
        self.press_tab(["bash", "--norc", "-i"], f"source {self.script('bash', 'posebake')}")

    def test_bash_script_passes_shellcheck(self) -> None:
        self.need("shellcheck")
        self.assertEqual(output_of("shellcheck", *shlex.split(self.script("bash", "posebake"))), "")

    def test_zsh_from_fpath(self) -> None:
        setup = f"fpath+=($(dirname {self.script('zsh', '_posebake')})); autoload compinit; compinit -u -D"
        self.press_tab(["zsh", "-f", "-i"], setup)

    def test_zsh_sourced(self) -> None:
        self.press_tab(["zsh", "-f", "-i"], f"autoload compinit; compinit -u -D; source {self.script('zsh', 'z')}")

    def test_fish(self) -> None:
        script = self.script("fish", "posebake.fish")
        for typed, word in CASES.items():
            with self.subTest(typed):
                lines = output_of("fish", "--no-config", "-c", f"source {script}; complete -C 'posebake {typed}'",
                                  cwd=self.scratch).splitlines()
                start = typed.split()[-1]
                offers = [line.split("\t")[0].rstrip("/") for line in lines if line.startswith(start)]
                self.assertEqual(offers or [start], [word])

    def test_the_man_page_has_every_option_of_the_help(self) -> None:
        self.need("groff")
        page = self.scratch / "posebake.1"
        output_of(PROGRAM, "manual", "-o", page)
        self.assertEqual(output_of("groff", "-man", "-Tutf8", "-ww", "-z", page), "")
        shown = output_of("groff", "-man", "-Tascii", "-P-cbou", page)
        sections = dict(re.findall(r"^   (\w+)\n(.*?)(?=^ {0,3}\w)", shown, re.M | re.S))
        commands = re.findall(r"^  ([a-z]+)  ", output_of(PROGRAM, "--help"), re.M)
        self.assertIn("bake", commands)
        self.assertEqual(list(sections), commands)
        for command in commands:
            for flag in set(re.findall(r"^  (?:-\w,)?(--[\w-]+)", output_of(PROGRAM, command, "--help"), re.M)):
                self.assertIn(flag, sections[command] + "--help")


if __name__ == "__main__":
    unittest.main()
