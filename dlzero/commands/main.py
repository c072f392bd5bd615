"""The commands: ``dlzero lab``, ``train``, ``write``, ``cross-validate`` and ``course``."""

import argparse
import sys
from collections.abc import Sequence
from pathlib import Path

from dlzero.commands import cross_validate, train, write
from dlzero.commands.course import add_course_commands
from dlzero.commands.keeper import INTERRUPTED
from dlzero.commands.lab import open_lab


def main(arguments: Sequence[str] | None = None) -> int:
    options = _parser().parse_args(arguments)
    if hasattr(sys.stdout, "reconfigure"):
        sys.stdout.reconfigure(errors="backslashreplace")  # a class name the terminal cannot show
    try:
        return options.run(options)
    except (ValueError, OSError) as error:
        print(f"dlzero: {error}", file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        return INTERRUPTED


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(prog="dlzero", description="Deep Learning from Zero")
    commands = parser.add_subparsers(required=True, metavar="COMMAND")

    lab = commands.add_parser("lab", help="copy the chapters and open them in JupyterLab")
    lab.add_argument(
        "folder",
        nargs="?",
        type=Path,
        default=Path("dlzero-book"),
        help="where they go; no file is overwritten (default: dlzero-book)",
    )
    lab.set_defaults(run=lambda options: open_lab(options.folder))

    train.add_options(
        commands.add_parser("train", help="train a network on MNIST, or a GPT on a text")
    )
    write.add_options(commands.add_parser("write", help="let a GPT go on from a prompt"))
    cross_validate.add_options(
        commands.add_parser("cross-validate", help="judge an MLP on a table of your own")
    )
    add_course_commands(
        commands.add_parser("course", help="set quizzes, and release and grade assignments")
    )
    return parser
