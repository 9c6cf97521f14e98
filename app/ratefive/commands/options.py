"""Gives a command the options that a service declares, as texts for that service to read."""

from collections.abc import Callable, Sequence

import click

from ratefive.services.jobs.options import Number, Option

Command = Callable[..., None]


def with_options(options: Sequence[Option]) -> Callable[[Command], Command]:
    def add_to(command: Command) -> Command:
        for option in reversed(options):
            text = f"{option.help} Default: {option.default}." if option.default else option.help
            metavar = "NUMBER" if isinstance(option, Number) else None
            command = click.option(option.flag, metavar=metavar, help=text)(command)
        return command

    return add_to
