from ratefive.services.ratings import entries
from ratefive.services.recommending.picks import fingerprint, picks


def test_answering_one_pick_leaves_the_others_in_their_places(camps_site):
    shown = [pick.film.id for pick in reversed(picks(camps_site, {}, 5))]
    entries.rate(camps_site, "ada", shown[2], 1)

    after = picks(
        camps_site, entries.answers(camps_site, "ada"), 5, shown, made_from=fingerprint({}, shown)
    )

    first, second, new, *rest = (pick.film.id for pick in after)
    assert [first, second, *rest] == shown[:2] + shown[3:]
    assert new not in shown
