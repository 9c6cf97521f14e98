from ratefive.services.connections import library, status
from ratefive.services.training.snapshots import model_in_service
from tests.support.killing import command, killed_copies
from tests.support.linked import link_server, sync
from tests.support.personal_files import said
from tests.support.processes import serving, wait_for
from tests.support.stand_ins import Movie

SEEN = {"Amber 1981": "seen", "Low Tide 1990": "seen"}


def link_ann(site, jellyfin):
    jellyfin.films += [Movie(1), Movie(31, "Low Tide", summary="A secret.")]
    return link_server(site, jellyfin, jellyfin.add_user("ann", watched={1, 31}))


def test_a_server_syncs_and_publishes_by_itself(camps_site, jellyfin):
    link_id = link_ann(camps_site, jellyfin)
    with serving(camps_site.settings.home, workers=1):
        wait_for(lambda: len(model_in_service(camps_site).film_ids) == 31)
        wait_for(lambda: status.of(camps_site, link_id).state == "done")
    assert said(camps_site, "ann") == SEEN


def test_a_killed_sync_says_so_and_the_next_finishes_it(camps_site, jellyfin, site_at):
    link_id = link_ann(camps_site, jellyfin)
    camps_site.database.close()
    sentences = set()
    for killed in killed_copies(camps_site.settings.home, command, "sync", moments=8, from_end=()):
        site = site_at(killed)
        sentences.add(status.of(site, link_id).sentence)
        sync(site)
        assert said(site, "ann") == SEEN
        assert len(library.view(library.as_seen_by(site)).hidden) == 1
    assert status.CUT_OFF in sentences
