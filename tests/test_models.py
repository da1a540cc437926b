import pytest
from django.core.management import call_command
from django.db import IntegrityError, connection, transaction

from campaigns.models import Exit
from campaigns.models.snapshot import get_row_models


def test_no_migration_is_pending(db):
    call_command("makemigrations", check=True, dry_run=True)


@pytest.mark.parametrize("model", get_row_models().values())
def test_row_type_has_exactly_the_columns_of_its_model(model):
    columns = {field.attname for field in model._meta.concrete_fields} - {"campaign_id", "area_ptr_id"}
    assert set(model.PLAY_FIELDS) <= columns == set(model.ROW_TYPE.__struct_fields__)


def test_database_rejects_a_dangling_relation(tomb):
    with pytest.raises(IntegrityError), transaction.atomic():
        Exit.objects.filter(pk=tomb.arch.pk).update(to_room_id="missing")
        connection.check_constraints()
