import pytest

from tests.support.prepared import copy_prepared, fingerprint


@pytest.mark.parametrize(
    ("path", "matters"),
    [
        ("models/ratefive_models/new.py", True),
        ("app/ratefive/starter/films.zip", True),
        ("migrations/versions/9999.py", True),
        ("app/ratefive/web/new.py", False),
    ],
)
def test_the_fingerprint_follows_the_files_that_fill_a_folder(tmp_path, path, matters):
    (tmp_path / path).parent.mkdir(parents=True)
    (tmp_path / path).write_text("before")
    before = fingerprint(tmp_path)
    (tmp_path / path).write_text("after")
    assert (fingerprint(tmp_path) != before) == matters


def test_only_a_finished_folder_of_the_same_fingerprint_is_used_again(tmp_path):
    def interrupted(folder):
        folder.mkdir()
        raise InterruptedError

    def holding(name):
        return lambda folder: (folder / name).mkdir(parents=True)

    old, new = tmp_path / "kept/old", tmp_path / "kept/new"
    with pytest.raises(InterruptedError):
        copy_prepared(old, interrupted, tmp_path / "0")
    assert (copy_prepared(old, holding("first"), tmp_path / "1") / "first").exists()
    assert (copy_prepared(old, holding("second"), tmp_path / "2") / "first").exists()
    assert (copy_prepared(new, holding("third"), tmp_path / "3") / "third").exists()
    assert not old.exists()
