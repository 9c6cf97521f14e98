from dataclasses import replace
from xml.etree import ElementTree

import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from ratefive.domain.films import Facts, Film
from ratefive.web.templating import covers
from ratefive.web.templating.covers import lettering, looks

EVERY_LOOK = (*looks.LOOKS.values(), looks.PLAIN)


@given(st.text(max_size=300), st.sampled_from([*looks.LOOKS, "IMAX"]), st.integers(1890, 2030))
@example("M", "Crime", 1931)
@example("W" * 300, "Drama", 2000)
@example("Night of the Day of the Dawn of the Son of the Bride " * 4, "Horror", 1991)
def test_any_title_stays_inside_its_band(title, genre, year):
    cover = covers.design(title, year, (genre,))
    top, height = covers.UPPER_BAND if cover.title_above else covers.LOWER_BAND
    assert cover.lines or not title.strip()
    for line in cover.lines:
        assert line.length <= lettering.WIDTH + 1e-6
        assert top <= line.baseline - line.size * lettering.CAP_HEIGHT
        assert line.baseline <= top + height


def test_a_very_long_title_loses_its_subtitle_first():
    title = "Dr. Pelican or: How I Learned to Stop Fishing and Love the Harbour Wall"
    lines = covers.design(title, 1964, ("Comedy",)).lines
    assert " ".join(line.text for line in lines).upper() == "DR. PELICAN"


def test_every_motif_draws_well_formed_svg_that_is_the_same_each_time(camps_app):
    draw = camps_app.jinja_env.get_template("covers/cover.html").module.cover
    films = [Film(n, f"Film {n}", None, (genre,)) for genre in looks.LOOKS for n in range(50)]
    by_motif = {covers.design(film.title, None, film.genres).motif: film for film in films}
    assert set(by_motif) == {motif for look in EVERY_LOOK for motif in look.motifs.split()}
    assert set(by_motif) > looks.TITLE_ABOVE
    for film in by_motif.values():
        with camps_app.test_request_context():
            first = draw(film)
            assert draw(replace(film, id=-1)) == first
        assert ElementTree.fromstring(first).tag == "svg"


def test_a_film_with_a_motif_of_its_own_gets_it(camps_app):
    draw = camps_app.jinja_env.get_template("covers/cover.html").module.cover
    film = Film(1, "Swamp", 2001, ("Children",))
    with camps_app.test_request_context():
        drawn = {draw(replace(film, facts=Facts(motif=each))) for each in ("mesa", "keys")}
    assert len(drawn) == 2
    assert covers.design(film.title, film.year, film.genres, "mesa").motif == "mesa"


def luminance(colour):
    channels = [channel / 255 for channel in bytes.fromhex(colour[1:])]
    r, g, b = (c / 12.92 if c <= 0.04045 else ((c + 0.055) / 1.055) ** 2.4 for c in channels)
    return 0.2126 * r + 0.7152 * g + 0.0722 * b


@pytest.mark.parametrize("genre", looks.LOOKS)
def test_titles_stand_out_from_their_ground(genre):
    for palette in looks.LOOKS[genre].palettes:
        darker, lighter = sorted(map(luminance, (palette.ground, palette.ink)))
        assert (lighter + 0.05) / (darker + 0.05) >= 3  # WCAG's figure for large text


def test_a_kept_fragment_follows_the_address_that_the_site_is_reached_by(client):
    assert 'href="/films/' in client.get("/picks").text
    below = client.get("/picks", base_url="http://localhost/cinema").text
    assert 'href="/cinema/films/' in below
    assert '="/films/' not in below
