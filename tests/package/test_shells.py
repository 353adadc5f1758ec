"""The installed man page, read by groff, and the completions, asked for in each shell."""

import os
import pty
import re
import select
import subprocess
import unittest

from installed import BARE, PackageTest, prefix, run

# What is typed before a Tab, and what the shell should make of it, in a folder with "old chair.glb" and "others/".
COMPLETIONS = {
    "ren": "render",
    "help ada": "help adapters",
    "--generate z": "--generate zsh",
    "render ol": "render old chair.glb",
    "render --tone": "render --tone-map",
    "render --renderer tr": "render --renderer trace",
    "render --renderer=de": "render --renderer=deferred",
    "render --output alb": "render --output albedo",
    "render --stats ol": "render --stats old chair.glb",
    "render -o ol": "render -o old chair.glb",
    "render --env stu": "render --env studio",
    "render --env ol": "render --env old chair.glb",
    "render --size ol": "render --size ol",
    "batch --format we": "batch --format webp",
    "batch --out-dir o": "batch --out-dir others",
    "info --js": "info --json",
    "info --tone": "info --tone",
    "adapters ol": "adapters ol",
}


def flags_in_help(command):
    return set(re.findall(r"^  (?:-\w, )?(--[\w-]+)", run(prefix() / "bin/diorama", "help", command), re.MULTILINE))


class ManPage(PackageTest):
    def test_it_gives_each_command_the_flags_that_help_does(self):
        groff = ["groff", "-man", "-ww", "-Tascii", "-P-cbu", "-rLL=300n", prefix() / "share/man/man1/diorama.1"]
        page = subprocess.run(groff, capture_output=True, text=True, check=True)
        self.assertEqual(page.stderr, "")
        entries = re.findall(r"^ +(?:-\w, )?(--[\w-]+)(?: \S+)?\s+\(([\w, ]+)\)", page.stdout, re.MULTILINE)
        for command in ("render", "view", "info", "batch", "serve", "adapters"):
            self.assertEqual({flag for flag, takers in entries if command in takers}, flags_in_help(command))
        self.assertIn("--background '#f4f1ea'", page.stdout)

    def test_another_kind_is_bad_usage(self):
        for arguments in ([], ["csh"], ["man", "bash"]):
            self.assertIn("man, bash, zsh and fish", run(prefix() / "bin/diorama", "--generate", *arguments, status=2))


class Completions(PackageTest):
    def setUp(self):
        super().setUp()
        (self.folder / "old chair.glb").touch()
        (self.folder / "others").mkdir()

    def check_at_a_terminal(self, shell, start_up):
        """`diorama` is a function there, which prints the line that it got."""
        keyboard, terminal = pty.openpty()
        streams = dict.fromkeys(("stdin", "stdout", "stderr"), terminal)
        process = subprocess.Popen(shell, cwd=self.folder, env=BARE | {"TERM": "dumb"}, **streams)
        for clean_up in (lambda: os.close(keyboard), lambda: os.close(terminal), process.wait, process.kill):
            self.addCleanup(clean_up)

        def enter(line):
            os.write(keyboard, f"{line}\n".encode())
            screen = ""
            while not (found := re.search(r"<(.*)>.*ready%", screen, re.DOTALL)):
                self.assertTrue(select.select([keyboard], [], [], 60)[0], screen)
                screen += os.read(keyboard, 4096).decode()
            return found[1].rpartition("<")[2]

        enter(f"{start_up}; diorama() {{ printf '\\074%s\\076' \"$*\"; }}; PS1='rea''dy%%'; diorama")
        for typed, completed in COMPLETIONS.items():
            with self.subTest(typed):
                self.assertEqual(enter(f"diorama {typed}\t").rstrip("/=,"), completed)

    def test_bash(self):
        self.check_at_a_terminal(["bash", "--norc", "-i"], f". {prefix()}/share/bash-completion/completions/diorama")

    def test_zsh(self):
        start_up = f"fpath=({prefix()}/share/zsh/site-functions $fpath); autoload compinit; compinit -u -D"
        self.check_at_a_terminal(["zsh", "-f", "-i"], start_up)

    def offered_by_fish(self, typed):
        script = f"source {prefix()}/share/fish/vendor_completions.d/diorama.fish; complete -C $argv[1]"
        lines = run("fish", "--no-config", "-c", script, f"diorama {typed}", cwd=self.folder).splitlines()
        return [line.partition("\t")[0].rstrip("/") for line in lines]

    def test_fish(self):
        for typed, completed in COMPLETIONS.items():
            with self.subTest(typed):
                *before, word = typed.split()
                offers = [offer for offer in self.offered_by_fish(typed) if offer.startswith(word)] or [word]
                self.assertEqual([" ".join([*before, offer]) for offer in offers], [completed])
        self.assertEqual(set(self.offered_by_fish("batch --")), flags_in_help("batch"))


if __name__ == "__main__":
    unittest.main()
