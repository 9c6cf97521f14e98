import pytest

from tests.support.faults import rate_five


@pytest.fixture
def home(camps_site):
    """The two camps and Ann's five ratings, closed, so that the folder can be copied."""
    rate_five(camps_site)
    camps_site.database.close()
    return camps_site.settings.home
