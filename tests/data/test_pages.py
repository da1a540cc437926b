from django.core.files.uploadedfile import SimpleUploadedFile
from django.urls import reverse

from campaigns.engine.limits import MAX_NAME_LENGTH
from campaigns.models import Campaign
from campaigns.models.jobs import Job
from campaigns.views.archive import views
from tests.data.files import FROZEN_DIRECTORY, count_all_rows, export_bytes, normalize_campaign
from tests.support.game import Game


def upload_file(client, content, **values):
    files = {} if content is None else {"file": SimpleUploadedFile("any name.txt", content)}
    response = client.post(reverse("import_campaign"), files | values)
    return client.get(response["Location"], follow=True).text


def test_download_is_dated_locally_and_imports_once_for_another_gm(game, client, owner):
    Campaign.objects.update(name='Höhle "1"\r\n/..')
    client.force_login(game.campaign.owner)
    client.post(reverse("export_campaign", args=[game.campaign.pk]), {"local_date": "2027-01-04"})
    download = client.get(reverse("job_download", args=[Job.objects.get().pk]))
    assert download["Content-Disposition"] == "attachment; filename*=utf-8''h%C3%B6hle-1-2027-01-04.crawl.zip"
    content = download.getvalue()
    client.force_login(owner)
    assert client.post(reverse("export_campaign", args=[game.campaign.pk])).status_code == 404
    for _ in range(2):
        assert "is ready. It has a player link of its own." in upload_file(client, content, request_id="same")
    copy = Campaign.objects.get(owner=owner)
    assert (copy.undo_label, copy.player_code == game.campaign.player_code) == ("", False)
    assert normalize_campaign(copy) == normalize_campaign(game.campaign)


def test_duplicate_is_created_once_and_plays_independently(game, client):
    Campaign.objects.update(name="x" * MAX_NAME_LENGTH)
    client.force_login(game.campaign.owner)
    expected = normalize_campaign(game.campaign)
    for _ in range(2):
        client.post(reverse("duplicate_campaign", args=[game.campaign.pk]), {"request_id": "same"})
    copy = Campaign.objects.exclude(pk=game.campaign.pk).get()
    assert (len(copy.name), copy.name[-7:]) == (MAX_NAME_LENGTH, " (copy)")
    Game(copy).act("explore.roll", dice={"explore": "3 4"})
    assert normalize_campaign(game.campaign) == expected


def test_version1_upload_mentions_its_repairs(client, owner):
    client.force_login(owner)
    assert "lists 1 repair" in upload_file(client, (FROZEN_DIRECTORY / "0001-astray.json").read_bytes())


def test_invalid_upload_names_the_cause_and_stores_nothing(tomb, client, monkeypatch):
    client.force_login(tomb.campaign.owner)
    content, row_counts = export_bytes(tomb.campaign), count_all_rows()
    assert "cut off or damaged after 900 bytes" in upload_file(client, content[:900])
    assert "Choose a campaign file first" in upload_file(client, None)
    assert "choose Import on its Prep page" in upload_file(client, b"d4 Rats\n1-2 Few\n3-4 Many\n")
    monkeypatch.setattr(views, "MAX_UPLOAD_MEGABYTES", 0)
    assert "For a larger one" in upload_file(client, content)
    assert count_all_rows() == row_counts
