import pytest
from django.db import connection
from django.db.models import Subquery

from campaigns.models import Site
from campaigns.projections.gm.log import GmAudience
from campaigns.projections.player.log import PlayerAudience


@pytest.mark.skipif(connection.vendor != "sqlite", reason="Reads SQLite's plan.")
@pytest.mark.parametrize("audience_type", [GmAudience, PlayerAudience])
def test_first_mention_of_a_site_is_found_by_its_index(tomb, audience_type):
    numbers = audience_type(tomb.campaign).build_entry_subquery("site_id").order_by("number").values("number")
    assert "(site_id=?)" in Site.objects.annotate(number=Subquery(numbers[:1])).explain()
