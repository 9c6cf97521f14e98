"""Gives a command the options that a service declares, as texts for that service to read."""

from collections.abc import Callable, Sequence

import click

from ratefive.services.modelling.options import Option

Command = Callable[..., None]


def number_options(options: Sequence[Option]) -> Callable[[Command], Command]:
    def add_to(command: Command) -> Command:
        for option in reversed(options):
            default = "" if option.default is None else f" Default: {option.default}."
            command = click.option(option.flag, metavar="NUMBER", help=option.help + default)(
                command
            )
        return command

    return add_to
