import pytest

from ratefive.domain.errors import RateFiveError
from ratefive.services.backups import backups
from ratefive.services.backups.restoring import restore
from ratefive.settings import Settings
from ratefive.store import schema
from tests.support.faults import contents, picks_for, rate_five, with_next_migration
from tests.support.personal_files import bring, imdb


def test_a_backup_goes_to_postgresql_and_back_across_a_migration(
    postgres, camps_site, site_at, tmp_path
):
    rate_five(camps_site)
    bring(camps_site, "ann", imdb(("tt9000009", "Inlet", "Movie", 1989, 7)))
    backup, url = backups.back_up(camps_site, None), postgres.new_database()

    restore(Settings(home=tmp_path / "there", database_url=url), backup)
    there = site_at(tmp_path / "there", database_url=url)
    assert picks_for(there) == picks_for(camps_site)
    with pytest.raises(RateFiveError, match="holds a site already"):
        restore(Settings(home=tmp_path / "again", database_url=url), backup)

    full = backups.back_up(there, None)
    with pytest.MonkeyPatch.context() as upgraded:
        migrations = with_next_migration(tmp_path / "migrations", recreate="auto")
        upgraded.setattr(schema, "MIGRATIONS", migrations)
        site_at(tmp_path / "there", database_url=url)
    (before_upgrade,) = tmp_path.glob("there/backups/upgrade-*.zip")

    for file in (full, before_upgrade):
        restore(Settings(home=tmp_path / file.stem), file)
        assert contents(tmp_path / file.stem) == contents(camps_site.settings.home)
