"""The jobs that fetch: `enrich` without a file, and `update`, which loads newer ratings first."""

from contextlib import closing

from ratefive.services.datasets.replacing import load_and_train
from ratefive.services.enriching.adding import add_notable_films, add_wanted_films
from ratefive.services.enriching.describing import describe_films
from ratefive.services.enriching.retraining import train_if_outdated, train_if_untrained
from ratefive.services.enriching.updates import RELEASE, needs_release, require_films
from ratefive.services.enriching.wikimedia import Wikimedia
from ratefive.services.imports.rematching import match_again
from ratefive.services.jobs.progress import Report, part
from ratefive.services.jobs.readiness import has_data_set
from ratefive.services.jobs.runner import note_finished
from ratefive.services.site import Site


def update(site: Site, report: Report) -> str:
    """Each step looks at what is stored, so a second run does only what the first one left."""
    if has_data_set(site):
        require_films(site)
    if needs_release(site):
        load_and_train(site, RELEASE.name, part(report, 0, 0.3))
    else:
        note_finished(site, f"Found {RELEASE.name} loaded already.")
        train_if_untrained(site, part(report, 0, 0.3))
    return enrich_from_wikimedia(site, part(report, 0.3, 1))


def enrich_from_wikimedia(site: Site, report: Report) -> str:
    """Returns what was done, in sentences."""
    require_films(site)
    with closing(Wikimedia(site.settings, report)) as wikimedia:
        added = add_wanted_films(site, wikimedia, part(wikimedia.report, 0, 0.04))
        matched = match_again(site, part(report, 0.04, 0.05))  # now, as the rest can take hours
        note_finished(site, "Looked for the films that visitors imported.")
        added += add_notable_films(site, wikimedia, part(wikimedia.report, 0.05, 0.15))
        note_finished(site, f"Looked for newer films. Films added: {added:,}.")
        summaries = describe_films(site, wikimedia, part(wikimedia.report, 0.15, 0.8))
    note_finished(site, f"Described the films. Summaries fetched: {summaries:,}.")
    matched += match_again(site, part(report, 0.8, 0.81))
    return (
        f"Films added: {added:,}. Summaries fetched: {summaries:,}. "
        f"Imported rows newly matched: {matched:,}. "
        + train_if_outdated(site, part(report, 0.81, 1))
    ).strip()
