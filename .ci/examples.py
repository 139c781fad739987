"""Run the manual's examples as they stand in its pages, in scratch folders.

A page's Python blocks run in order, and share their names. So do the shell blocks of the pages in
FOLLOWED; those elsewhere need a cluster or a user's files. A block's first line can say more:

    # worm.yaml     the block is a file to save under that name
    # Slow: ...     its sweep takes too long, and gets only a dry run
"""

import re
import subprocess
import sys
import time
from concurrent.futures import ProcessPoolExecutor
from contextlib import chdir
from pathlib import Path
from tempfile import TemporaryDirectory

from markdown_it import MarkdownIt

ROOT = Path(__file__).resolve().parent.parent
PAGES = [*ROOT.glob("*.md"), *ROOT.glob("config/*.md"), *sorted(ROOT.glob("docs/*.md"))]
TUTORIALS = [page for page in PAGES if page.name.startswith("tutorial-")]
FOLLOWED = [*TUTORIALS, ROOT / "docs/own-measures.md"]
# The other pages go on from the results of this one.
FIRST = ROOT / "docs/tutorial-paper.md"


def follow(pages: list[Path]) -> None:
    """Start as a user of the installed package does."""
    with TemporaryDirectory() as folder, chdir(folder):
        shell("spikeflow init", "the installation")
        for page in pages:
            names: dict[str, object] = {"__name__": "__main__"}
            for block in MarkdownIt().parse(page.read_text("utf-8")):
                if block.type == "fence" and block.map:
                    began, place = time.monotonic(), f"{page.relative_to(ROOT)}:{block.map[0] + 1}"
                    if done := run(block.info, block.content, place, page in FOLLOWED, names):
                        print(f"{place}: {done} in {time.monotonic() - began:.0f} s", flush=True)


def run(language: str, code: str, place: str, with_shell: bool, names: dict[str, object]) -> str:
    """What was done with the block, if anything."""
    if file := re.match(r"# ([\w-]+\.\w+)\n", code):
        Path(file[1]).write_text(code, "utf-8")
        return "saved"
    if language == "python":
        exec(compile(code, place, "exec"), names)
        return "ran"
    if language != "sh" or not with_shell:
        return ""
    if code.startswith("# Slow:"):
        shell(code.replace("spikeflow run", "spikeflow run --dry-run"), place)
        return "dry run"
    shell(code, place)
    return "ran"


def shell(code: str, place: str) -> None:
    """Its output is shown only if it fails."""
    command = ["bash", "-euo", "pipefail", "-c", code]
    result = subprocess.run(command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True)
    if result.returncode:
        sys.exit(f"{result.stdout}\n{place} failed:\n{code}")


if __name__ == "__main__":
    others = [page for page in PAGES if page not in TUTORIALS]
    lanes = [[FIRST, *others], [page for page in TUTORIALS if page != FIRST]]
    with ProcessPoolExecutor(len(lanes)) as pool:
        list(pool.map(follow, lanes))
