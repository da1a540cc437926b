"""Creates the sample adventure with a long log. Run it as a script, with CRAWL_DATA set, to get the campaign's id."""

import argparse
import os
from itertools import cycle, islice
from typing import Any

import django

SESSION_ROOM_COUNT = 60


def play_session(campaign: Any) -> None:
    """Walk to and fro, with an answer in each room. It leaves the party in the first room."""
    from benchmarks.support.sample_game import ROOM_NAMES
    from campaigns.actions.execution import ActionRequest, execute_action
    from campaigns.models import Room

    def run_action(action_name: str, **form: str) -> None:
        campaign.refresh_from_db()
        request = ActionRequest(
            action_name, {"override": "1", **form}, str(campaign.revision), "script", campaign.revision
        )
        execute_action(campaign.owner_id, campaign.pk, request)

    for index, room_name in enumerate(islice(cycle(ROOM_NAMES), SESSION_ROOM_COUNT)):
        run_action("room.go", room_id=Room.objects.get(campaign=campaign, name=room_name).id, **{"dice.explore": "6 6"})
        run_action("question.ask", question_id="recent")
        run_action(
            "question.answer", question_id="recent", text=f"The ferryman left {index} wet footprints by the door."
        )
    campaign.refresh_from_db()


def repeat_session(campaign: Any, entry_count: int) -> None:
    """Copy the first session's entries into further sessions until the log has `entry_count` entries."""
    from campaigns.actions.editing import edit_campaign
    from campaigns.actions.journal import clear_history
    from campaigns.models import Disclosure, GameSession, LogEntry, Party

    entries = list(LogEntry.objects.filter(campaign=campaign).order_by("number"))
    disclosures = list(Disclosure.objects.filter(entry__campaign=campaign).select_related("entry"))
    indexes = [disclosure.entry.number - 1 for disclosure in disclosures]
    with edit_campaign(campaign):
        while campaign.entry_count < entry_count:
            campaign.current_session = GameSession.objects.create(
                campaign=campaign, number=campaign.current_session.number + 1
            )
            for entry in entries:
                campaign.entry_count += 1
                campaign.public_entry_count += bool(entry.public_number)
                entry.pk, entry.number, entry.session = None, campaign.entry_count, campaign.current_session
                entry.public_number = entry.public_number and campaign.public_entry_count
            LogEntry.objects.bulk_create(entries)
            Disclosure.objects.bulk_create(
                Disclosure(
                    entry=entries[index], site_id=source.site_id, key=source.key, value=source.value, is_current=False
                )
                for source, index in zip(disclosures, indexes, strict=True)
            )
        Party.objects.filter(campaign=campaign).update(turn=None, turn_start_number=campaign.entry_count)
        clear_history(campaign)


def create_campaign(entry_count: int) -> int:
    from campaigns.models import User
    from campaigns.sample import create_sample_campaign
    from crawl.storage.database import migrate_database

    migrate_database()
    campaign = create_sample_campaign(User.get_host())
    play_session(campaign)
    repeat_session(campaign, entry_count)
    return campaign.pk


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("entry_count", type=int)
    os.environ["DJANGO_SETTINGS_MODULE"] = "crawl.settings"
    # The functions above import models when they are called, which is only possible after this.
    django.setup()
    print(create_campaign(parser.parse_args().entry_count))
