from tests.support.processes import ratefive


def open_to_others(folder):
    return {path.name for path in folder.iterdir() if path.stat().st_mode & 0o077}


def test_a_new_site_is_private_in_a_folder_that_is_not(tmp_path):
    tmp_path.chmod(0o755)
    assert ratefive(tmp_path, "passwd", stdin="a long enough password").returncode == 0
    assert (tmp_path / "ratefive.db").exists()
    assert open_to_others(tmp_path) == set()


def test_opening_a_site_makes_its_files_private_and_no_others(camps_home, site_at):
    assert ratefive(camps_home, "prepare").returncode == 0
    (camps_home / "notes.txt").touch()
    for path in (camps_home, *camps_home.iterdir()):
        path.chmod(0o755)

    site_at(camps_home)

    assert open_to_others(camps_home) == {"notes.txt"}


def test_a_database_outside_the_data_folder_is_private_with_its_log(tmp_path, site_at):
    (elsewhere := tmp_path / "elsewhere").mkdir()
    site = site_at(tmp_path / "home", database_url=f"sqlite:///{elsewhere}/films.db")
    with site.database.writing():
        assert (elsewhere / "films.db-wal").exists()
        assert open_to_others(elsewhere) == set()
