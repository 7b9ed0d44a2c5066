"""Help with the commands in groups, and without the Python types that Typer would show."""

from itertools import groupby
from typing import Any

from typer.core import TyperCommand, TyperGroup


class Group(TyperGroup):
    def format_commands(self, ctx: Any, formatter: Any) -> None:
        commands: dict[str, Any] = dict(self.commands)
        width = max(map(len, commands))
        for title, names in groupby(commands, lambda name: commands[name].rich_help_panel):
            with formatter.section(title):
                formatter.write_dl(
                    [(name.ljust(width), commands[name].help.split("\n\n")[0]) for name in names]
                )


class Command(TyperCommand):
    def collect_usage_pieces(self, ctx: Any) -> list[str]:
        arguments = (p for p in self.params if p.param_type_name == "argument")
        return [*(str(argument.metavar) for argument in arguments), "[OPTIONS]"]

    def format_options(self, ctx: Any, formatter: Any) -> None:
        for kind in ("argument", "option"):
            records = (
                p.get_help_record(ctx) for p in self.get_params(ctx) if p.param_type_name == kind
            )
            rows = [
                (name.partition(" <")[0] if kind == "argument" else name, text)
                for name, text in filter(None, records)
            ]
            if rows:
                with formatter.section(f"{kind.title()}s"):
                    formatter.write_dl(rows)
