"""The `ratefive` command."""

import os
from typing import Any

import click

from ratefive.commands import backups, compare, data, explore, model, recommend, site
from ratefive.domain.errors import explain
from ratefive.settings import help_by_variable

COMMANDS = [
    site.serve,
    site.prepare,
    site.passwd,
    backups.move,
    backups.backup,
    backups.restore,
    data.load,
    data.enrich,
    data.update,
    data.describe,
    data.publish,
    data.sync,
    model.train,
    model.use,
    model.predict,
    recommend.recommend,
    compare.compare,
    compare.tune,
    explore.explore,
    explore.cluster,
]


class _Commands(click.Group):
    def invoke(self, ctx: click.Context) -> Any:
        umask = os.umask(0o077)  # what the site writes is for its own user alone
        try:
            return super().invoke(ctx)
        except BrokenPipeError:
            raise  # click ends quietly, as `| head` expects
        except Exception as error:
            if sentence := explain(error):
                raise click.ClickException(sentence) from error
            raise
        finally:
            os.umask(umask)

    def format_epilog(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        with formatter.section("Settings, as environment variables"):
            formatter.write_dl(list(help_by_variable().items()))


@click.group(
    cls=_Commands, commands=COMMANDS, context_settings={"help_option_names": ["-h", "--help"]}
)
@click.version_option(package_name="ratefive")
def main() -> None:
    """Rate five films, and get five that you will love."""
