"""The command line. Each command parses, calls the library and prints."""

import logging
import sys
from importlib import import_module

import click

from loop.cli.output import note
from loop.database import without_passwords
from loop.errors import AttemptsExhausted, InputError, PlanLoopError

# A command's module is imported only when it runs, so that `check` starts quickly.
_MODULES = {
    "init": "init",
    "draft": "draft",
    "options": "options",
    "why": "why",
    "run": "run",
    "resume": "run",
    "revise": "follow",
    "more": "follow",
    "replan": "follow",
    "update": "follow",
    "choose": "follow",
    "batch": "batch",
    "compare": "compare",
    "check": "check",
    "replay": "replay",
    "runs": "runs",
    "show": "show",
    "report": "report",
    "export": "report",
    "copy": "keeping",
    "erase": "keeping",
    "vocab": "vocab",
    "scan": "scan",
    "tasks": "tasks",
    "lessons": "lessons",
    "mcp": "mcp",
}


class _Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(_MODULES)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in _MODULES:
            return None
        command: click.Command = getattr(import_module(f"loop.cli.{_MODULES[cmd_name]}"), cmd_name)
        return command

    def invoke(self, ctx: click.Context) -> None:
        try:
            super().invoke(ctx)
        except click.UsageError as error:
            error.message = without_passwords(error.message)  # type: ignore[misc]
            raise
        except PlanLoopError as error:
            note(f"Error: {without_passwords(str(error))}")
            ctx.exit(
                2
                if isinstance(error, InputError)
                else 1
                if isinstance(error, AttemptsExhausted)
                else 3
            )
        except KeyboardInterrupt:
            note("Interrupted.")
            ctx.exit(130)


class _Notes(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        note(record.getMessage())


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="planloop")
def main() -> None:
    """Get really different, grounded plans from a language model, and prove it afterwards."""
    logger = logging.getLogger("loop")
    logger.handlers, logger.propagate = [_Notes()], False
    logger.setLevel(logging.INFO)
    logging.getLogger("loop.progress").setLevel(logging.WARNING)
    if reconfigure := getattr(sys.stdout, "reconfigure", None):
        reconfigure(errors="backslashreplace")
