"""From format version 1 to 2: sets the old tables aside, creates the new schema, and converts the data."""

import campaigns.engine.rows
import campaigns.models.campaign
import django.db.models.deletion
import django.utils.timezone
from django.conf import settings
from django.db import migrations, models

from campaigns.archive.version1.migration import convert_tables, stash_tables
from campaigns.log.search_index import create_search_index


class Migration(migrations.Migration):
    dependencies = [
        ("campaigns", "0001_initial"),
    ]

    operations = [
        migrations.RunPython(stash_tables),
        migrations.DeleteModel(
            name="Action",
        ),
        migrations.DeleteModel(
            name="Entry",
        ),
        migrations.DeleteModel(
            name="GameSession",
        ),
        migrations.DeleteModel(
            name="Area",
        ),
        migrations.DeleteModel(
            name="Character",
        ),
        migrations.DeleteModel(
            name="DelveLayer",
        ),
        migrations.DeleteModel(
            name="Exit",
        ),
        migrations.DeleteModel(
            name="Party",
        ),
        migrations.DeleteModel(
            name="Place",
        ),
        migrations.DeleteModel(
            name="RandomTable",
        ),
        migrations.DeleteModel(
            name="Campaign",
        ),
        migrations.RenameField(
            model_name="user",
            old_name="sign_outs",
            new_name="session_version",
        ),
        migrations.RenameField(
            model_name="invitation",
            old_name="made",
            new_name="created_at",
        ),
        migrations.RemoveIndex(
            model_name="attempt",
            name="campaigns_a_caller_5d7fd6_idx",
        ),
        migrations.RenameField(
            model_name="attempt",
            old_name="caller",
            new_name="client_digest",
        ),
        migrations.RenameField(
            model_name="attempt",
            old_name="subject",
            new_name="subject_digest",
        ),
        migrations.RenameField(
            model_name="attempt",
            old_name="right",
            new_name="is_successful",
        ),
        migrations.RenameField(
            model_name="attempt",
            old_name="expires",
            new_name="expires_at",
        ),
        migrations.CreateModel(
            name="Area",
            fields=[
                (
                    "id",
                    models.CharField(
                        default=campaigns.engine.rows.create_id,
                        editable=False,
                        max_length=32,
                        primary_key=True,
                        serialize=False,
                    ),
                ),
                ("is_archived", models.BooleanField(default=False)),
                ("name", models.CharField(blank=True, max_length=120)),
                ("origins", models.TextField()),
                ("key", models.CharField(blank=True, max_length=24)),
                ("description", models.TextField(blank=True, max_length=50000, verbose_name="what the players see")),
                ("notes", models.TextField(blank=True, max_length=2000000, verbose_name="GM notes")),
                ("answers", models.TextField()),
                ("hazard", models.TextField(blank=True, max_length=50000, verbose_name="hazard")),
                ("inhabitants", models.TextField(blank=True, max_length=50000, verbose_name="inhabitants")),
                ("is_lit", models.BooleanField(default=False, verbose_name="lit")),
                ("is_private", models.BooleanField(default=False, verbose_name="secret until I show it")),
                ("is_safe", models.BooleanField(default=False)),
                ("safety_note", models.TextField(blank=True, max_length=50000, verbose_name="how it was made safe")),
            ],
            options={
                "ordering": ["id"],
                "abstract": False,
            },
        ),
        migrations.CreateModel(
            name="Campaign",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("name", models.CharField(max_length=120)),
                ("is_archived", models.BooleanField(default=False)),
                ("ruleset", models.TextField()),
                (
                    "player_code",
                    models.CharField(default=campaigns.models.campaign.create_player_code, max_length=16, unique=True),
                ),
                ("uses_real_dice", models.BooleanField(default=False)),
                ("is_blanked", models.BooleanField(default=False)),
                ("pointer", models.TextField(null=True)),
                ("revision", models.PositiveIntegerField(default=0)),
                ("updated_at", models.DateTimeField(default=django.utils.timezone.now)),
                ("undo_label", models.TextField(blank=True)),
                ("redo_label", models.TextField(blank=True)),
                ("entry_count", models.PositiveIntegerField(default=0)),
                ("public_entry_count", models.PositiveIntegerField(default=0)),
                ("session_ends_at", models.DateTimeField(null=True)),
            ],
        ),
        migrations.CreateModel(
            name="Character",
            fields=[
                (
                    "id",
                    models.CharField(
                        default=campaigns.engine.rows.create_id,
                        editable=False,
                        max_length=32,
                        primary_key=True,
                        serialize=False,
                    ),
                ),
                ("is_archived", models.BooleanField(default=False)),
                ("name", models.CharField(blank=True, max_length=120)),
                ("origins", models.TextField()),
                ("player", models.CharField(blank=True, max_length=120)),
                ("character_class", models.CharField(blank=True, max_length=120, verbose_name="class")),
                ("tags", models.TextField()),
                ("sees_in_dark", models.BooleanField(default=False, verbose_name="sees in the dark")),
                ("bonus", models.IntegerField(default=0, verbose_name="Explore bonus")),
                ("level", models.PositiveIntegerField(default=1)),
                ("skills", models.TextField()),
                ("fort", models.PositiveIntegerField(default=4, verbose_name="FORT")),
                ("ref", models.PositiveIntegerField(default=4, verbose_name="REF")),
                ("will", models.PositiveIntegerField(default=4, verbose_name="WILL")),
                ("fort_spent", models.PositiveIntegerField(default=0)),
                ("ref_spent", models.PositiveIntegerField(default=0)),
                ("will_spent", models.PositiveIntegerField(default=0)),
                ("rations", models.PositiveIntegerField(default=6)),
                ("valor", models.PositiveIntegerField(default=0)),
                ("madness", models.PositiveIntegerField(default=0)),
                ("sanity_damage", models.PositiveIntegerField(default=0)),
                ("status", models.CharField(default="active", max_length=8)),
                ("marching_rank", models.IntegerField(default=0)),
            ],
            options={
                "ordering": ["id"],
                "abstract": False,
            },
        ),
        migrations.CreateModel(
            name="Creature",
            fields=[
                (
                    "id",
                    models.CharField(
                        default=campaigns.engine.rows.create_id,
                        editable=False,
                        max_length=32,
                        primary_key=True,
                        serialize=False,
                    ),
                ),
                ("is_archived", models.BooleanField(default=False)),
                ("name", models.CharField(blank=True, max_length=120)),
                ("origins", models.TextField()),
                ("notes", models.TextField(blank=True, max_length=2000000, verbose_name="GM notes")),
                ("kind", models.CharField(default="monster", max_length=16)),
                ("plural_name", models.CharField(blank=True, max_length=120)),
                ("count", models.PositiveIntegerField(default=1)),
                ("appearance", models.TextField(blank=True, max_length=50000, verbose_name="appearance")),
                ("activity", models.TextField(blank=True, max_length=50000, verbose_name="activity")),
                ("tell", models.TextField(blank=True, max_length=50000, verbose_name="tell")),
                ("sign", models.TextField(blank=True, max_length=50000, verbose_name="sign")),
                ("sound", models.TextField(blank=True, max_length=50000, verbose_name="sound")),
                ("desire", models.TextField(blank=True, max_length=50000, verbose_name="wants")),
                ("threat", models.TextField(blank=True, max_length=50000, verbose_name="threat")),
                ("severity", models.PositiveIntegerField(default=1)),
                ("remedy", models.TextField(blank=True, max_length=50000, verbose_name="remedy")),
                ("stat_line", models.TextField(blank=True, max_length=50000, verbose_name="stat line")),
                ("status", models.CharField(default="active", max_length=16)),
                ("current_count", models.PositiveIntegerField(blank=True, null=True)),
                ("has_remains", models.BooleanField(default=False)),
            ],
            options={
                "ordering": ["id"],
                "abstract": False,
            },
        ),
        migrations.CreateModel(
            name="DelveLayer",
            fields=[
                (
                    "id",
                    models.CharField(
                        default=campaigns.engine.rows.create_id,
                        editable=False,
                        max_length=32,
                        primary_key=True,
                        serialize=False,
                    ),
                ),
                ("is_archived", models.BooleanField(default=False)),
                ("name", models.CharField(blank=True, max_length=120)),
                ("origins", models.TextField()),
                ("description", models.TextField(blank=True, max_length=50000, verbose_name="what the players see")),
                ("notes", models.TextField(blank=True, max_length=2000000, verbose_name="GM notes")),
                ("difficulty", models.CharField(default="medium", max_length=120)),
                ("danger", models.PositiveIntegerField(default=1)),
                ("dc", models.PositiveIntegerField(blank=True, null=True)),
                ("guardian", models.TextField(blank=True, max_length=50000, verbose_name="guardian")),
                ("guardian_after", models.PositiveIntegerField(blank=True, null=True)),
                ("reward", models.TextField(blank=True, max_length=50000, verbose_name="reward")),
                ("success_table", models.TextField()),
                ("failure_table", models.TextField()),
                ("prepared_entries", models.TextField()),
                ("stage_count", models.PositiveIntegerField(default=0)),
                ("is_guardian_overcome", models.BooleanField(default=False)),
                ("is_reward_taken", models.BooleanField(default=False)),
                ("used_entry_checksums", models.TextField()),
            ],
            options={
                "ordering": ["id"],
                "abstract": False,
            },
        ),
        migrations.CreateModel(
            name="Disclosure",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("key", models.CharField(max_length=64)),
                ("value", models.TextField(null=True)),
                ("is_current", models.BooleanField()),
            ],
        ),
        migrations.CreateModel(
            name="Exit",
            fields=[
                (
                    "id",
                    models.CharField(
                        default=campaigns.engine.rows.create_id,
                        editable=False,
                        max_length=32,
                        primary_key=True,
                        serialize=False,
                    ),
                ),
                ("is_archived", models.BooleanField(default=False)),
                ("name", models.CharField(blank=True, max_length=120)),
                ("origins", models.TextField()),
                ("kind", models.CharField(default="door", max_length=16)),
                ("is_secret", models.BooleanField(default=False, verbose_name="secret")),
                ("route", models.TextField()),
                ("is_found", models.BooleanField(default=False)),
            ],
            options={
                "ordering": ["id"],
                "abstract": False,
            },
        ),
        migrations.CreateModel(
            name="Faction",
            fields=[
                (
                    "id",
                    models.CharField(
                        default=campaigns.engine.rows.create_id,
                        editable=False,
                        max_length=32,
                        primary_key=True,
                        serialize=False,
                    ),
                ),
                ("is_archived", models.BooleanField(default=False)),
                ("name", models.CharField(blank=True, max_length=120)),
                ("origins", models.TextField()),
                ("notes", models.TextField(blank=True, max_length=2000000, verbose_name="GM notes")),
                ("desire", models.TextField(blank=True, max_length=50000, verbose_name="wants")),
                ("fear", models.TextField(blank=True, max_length=50000, verbose_name="fears")),
                ("stance", models.CharField(default="wary", max_length=16)),
                ("current_stance", models.CharField(blank=True, max_length=16, null=True)),
            ],
            options={
                "ordering": ["id"],
                "abstract": False,
            },
        ),
        migrations.CreateModel(
            name="FactionRelation",
            fields=[
                (
                    "id",
                    models.CharField(
                        default=campaigns.engine.rows.create_id,
                        editable=False,
                        max_length=32,
                        primary_key=True,
                        serialize=False,
                    ),
                ),
                ("is_archived", models.BooleanField(default=False)),
                ("name", models.CharField(blank=True, max_length=120)),
                ("origins", models.TextField()),
                ("notes", models.TextField(blank=True, max_length=2000000, verbose_name="GM notes")),
                ("stance", models.CharField(default="wary", max_length=16)),
                ("current_stance", models.CharField(blank=True, max_length=16, null=True)),
            ],
            options={
                "ordering": ["id"],
                "abstract": False,
            },
        ),
        migrations.CreateModel(
            name="Feature",
            fields=[
                (
                    "id",
                    models.CharField(
                        default=campaigns.engine.rows.create_id,
                        editable=False,
                        max_length=32,
                        primary_key=True,
                        serialize=False,
                    ),
                ),
                ("is_archived", models.BooleanField(default=False)),
                ("name", models.CharField(blank=True, max_length=120)),
                ("origins", models.TextField()),
                ("notes", models.TextField(blank=True, max_length=2000000, verbose_name="GM notes")),
                ("description", models.TextField(blank=True, max_length=50000, verbose_name="description")),
                ("purpose", models.TextField(blank=True, max_length=50000, verbose_name="purpose")),
                ("use", models.TextField(blank=True, max_length=50000, verbose_name="use")),
                ("defence", models.TextField(blank=True, max_length=50000, verbose_name="defence")),
                ("shelter", models.TextField(blank=True, max_length=50000, verbose_name="shelter")),
                ("magic", models.TextField(blank=True, max_length=50000, verbose_name="magic")),
                ("risk", models.TextField(blank=True, max_length=50000, verbose_name="risk")),
                ("treasure", models.TextField(blank=True, max_length=50000, verbose_name="treasure")),
                ("is_looted", models.BooleanField(default=False)),
            ],
            options={
                "ordering": ["id"],
                "abstract": False,
            },
        ),
        migrations.CreateModel(
            name="GameSession",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("number", models.PositiveIntegerField()),
                ("name", models.CharField(blank=True, max_length=120)),
                ("summary", models.TextField(blank=True, max_length=50000)),
                ("inherited_threads", models.TextField()),
            ],
        ),
        migrations.CreateModel(
            name="Handout",
            fields=[
                (
                    "id",
                    models.CharField(
                        default=campaigns.engine.rows.create_id,
                        editable=False,
                        max_length=32,
                        primary_key=True,
                        serialize=False,
                    ),
                ),
                ("is_archived", models.BooleanField(default=False)),
                ("name", models.CharField(blank=True, max_length=120)),
                ("origins", models.TextField()),
                ("source", models.TextField()),
            ],
            options={
                "ordering": ["id"],
                "abstract": False,
            },
        ),
        migrations.CreateModel(
            name="Hazard",
            fields=[
                (
                    "id",
                    models.CharField(
                        default=campaigns.engine.rows.create_id,
                        editable=False,
                        max_length=32,
                        primary_key=True,
                        serialize=False,
                    ),
                ),
                ("is_archived", models.BooleanField(default=False)),
                ("name", models.CharField(blank=True, max_length=120)),
                ("origins", models.TextField()),
                ("notes", models.TextField(blank=True, max_length=2000000, verbose_name="GM notes")),
                ("effect", models.TextField(blank=True, max_length=50000, verbose_name="effect")),
                ("tell", models.TextField(blank=True, max_length=50000, verbose_name="tell")),
                ("remedy", models.TextField(blank=True, max_length=50000, verbose_name="remedy")),
                ("severity", models.PositiveIntegerField(default=1)),
                ("is_quoted", models.BooleanField(default=False)),
                ("is_disarmed", models.BooleanField(default=False)),
            ],
            options={
                "ordering": ["id"],
                "abstract": False,
            },
        ),
        migrations.CreateModel(
            name="ImageFile",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("digest", models.CharField(max_length=64)),
                ("content", models.BinaryField()),
            ],
            options={
                "ordering": ["id"],
            },
        ),
        migrations.CreateModel(
            name="Job",
            fields=[
                ("id", models.CharField(max_length=32, primary_key=True, serialize=False)),
                ("title", models.TextField()),
                ("result_url", models.TextField(blank=True)),
                ("return_url", models.TextField(blank=True)),
                (
                    "status",
                    models.CharField(
                        choices=[
                            ("queued", "Queued"),
                            ("running", "Running"),
                            ("succeeded", "Succeeded"),
                            ("failed", "Failed"),
                            ("cancelled", "Cancelled"),
                        ],
                        default="queued",
                        max_length=10,
                    ),
                ),
                ("stage", models.TextField(blank=True)),
                ("completed_count", models.PositiveBigIntegerField(default=0)),
                ("total_count", models.PositiveBigIntegerField(default=0)),
                ("result", models.JSONField(null=True)),
                ("error_message", models.TextField(blank=True)),
                ("updated_at", models.DateTimeField(default=django.utils.timezone.now)),
            ],
        ),
        migrations.CreateModel(
            name="JournalRecord",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("revision", models.PositiveIntegerField()),
                ("history", models.CharField(choices=[("play", "Play"), ("prep", "Prep")], max_length=4)),
                (
                    "state",
                    models.CharField(
                        choices=[("applied", "Applied"), ("undone", "Undone"), ("final", "Final")], max_length=7
                    ),
                ),
                ("request_id", models.CharField(max_length=64)),
                ("client_id", models.CharField(blank=True, max_length=64)),
                ("fingerprint", models.CharField(blank=True, max_length=200)),
                ("label", models.TextField(blank=True)),
                ("changes", models.TextField()),
                ("entry_count_before", models.PositiveIntegerField()),
                ("entry_count_after", models.PositiveIntegerField()),
            ],
        ),
        migrations.CreateModel(
            name="Level",
            fields=[
                (
                    "id",
                    models.CharField(
                        default=campaigns.engine.rows.create_id,
                        editable=False,
                        max_length=32,
                        primary_key=True,
                        serialize=False,
                    ),
                ),
                ("is_archived", models.BooleanField(default=False)),
                ("name", models.CharField(blank=True, max_length=120)),
                ("origins", models.TextField()),
                ("index", models.IntegerField(default=0)),
            ],
            options={
                "ordering": ["id"],
                "abstract": False,
            },
        ),
        migrations.CreateModel(
            name="Lock",
            fields=[
                (
                    "id",
                    models.CharField(
                        default=campaigns.engine.rows.create_id,
                        editable=False,
                        max_length=32,
                        primary_key=True,
                        serialize=False,
                    ),
                ),
                ("is_archived", models.BooleanField(default=False)),
                ("name", models.CharField(blank=True, max_length=120)),
                ("origins", models.TextField()),
                ("notes", models.TextField(blank=True, max_length=2000000, verbose_name="GM notes")),
                ("description", models.TextField(blank=True, max_length=50000, verbose_name="description")),
                ("key_location", models.TextField(blank=True, max_length=50000, verbose_name="where the key is")),
                ("is_key_taken", models.BooleanField(default=False)),
                ("is_unlocked", models.BooleanField(default=False)),
            ],
            options={
                "ordering": ["id"],
                "abstract": False,
            },
        ),
        migrations.CreateModel(
            name="LogEntry",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("number", models.PositiveIntegerField()),
                ("created_at", models.DateTimeField()),
                ("category", models.CharField(max_length=16)),
                ("event", models.TextField()),
                ("player_event", models.TextField(null=True)),
                ("is_hidden", models.BooleanField(default=False)),
                ("is_undone", models.BooleanField(default=False)),
                ("is_starred", models.BooleanField(default=False)),
                ("site_name", models.TextField(blank=True)),
                ("location_name", models.TextField(blank=True)),
                ("game_time_minutes", models.PositiveIntegerField()),
                ("light", models.PositiveIntegerField()),
                ("food", models.PositiveIntegerField()),
                ("exhaustion", models.PositiveIntegerField()),
                ("search_text", models.TextField(blank=True)),
                ("public_event", models.TextField(null=True)),
                ("public_number", models.PositiveIntegerField(null=True)),
                ("public_search_text", models.TextField(blank=True)),
                ("is_relocated", models.BooleanField(default=False)),
                ("is_pending", models.BooleanField(default=False)),
            ],
        ),
        migrations.CreateModel(
            name="MapImage",
            fields=[
                (
                    "id",
                    models.CharField(
                        default=campaigns.engine.rows.create_id,
                        editable=False,
                        max_length=32,
                        primary_key=True,
                        serialize=False,
                    ),
                ),
                ("is_archived", models.BooleanField(default=False)),
                ("source", models.TextField()),
                ("player_source", models.TextField(blank=True, null=True)),
                ("quarter_turn_count", models.PositiveIntegerField(default=0)),
                ("crop", models.TextField()),
                ("box", models.TextField()),
                ("is_aligned", models.BooleanField(default=True)),
                ("strokes", models.TextField()),
                ("walls", models.TextField()),
                ("doors", models.TextField()),
                ("version", models.PositiveIntegerField(default=0)),
            ],
            options={
                "ordering": ["id"],
                "abstract": False,
            },
        ),
        migrations.CreateModel(
            name="Party",
            fields=[
                (
                    "id",
                    models.CharField(
                        default=campaigns.engine.rows.create_id,
                        editable=False,
                        max_length=32,
                        primary_key=True,
                        serialize=False,
                    ),
                ),
                ("is_archived", models.BooleanField(default=False)),
                ("name", models.CharField(blank=True, max_length=120)),
                ("origins", models.TextField()),
                ("is_in_play", models.BooleanField(default=False)),
                ("light", models.PositiveIntegerField(default=6)),
                ("food", models.PositiveIntegerField(default=6)),
                ("exhaustion", models.PositiveIntegerField(default=0)),
                ("game_time_minutes", models.PositiveIntegerField(default=480)),
                ("drift", models.TextField(null=True)),
                ("is_steadied", models.BooleanField(default=False)),
                ("last_pools", models.TextField()),
                ("suggestions", models.TextField()),
                ("turn", models.TextField(null=True)),
                ("turn_start_number", models.PositiveIntegerField(default=0)),
            ],
            options={
                "ordering": ["id"],
                "abstract": False,
            },
        ),
        migrations.CreateModel(
            name="Position",
            fields=[
                (
                    "id",
                    models.CharField(
                        default=campaigns.engine.rows.create_id,
                        editable=False,
                        max_length=32,
                        primary_key=True,
                        serialize=False,
                    ),
                ),
                ("is_archived", models.BooleanField(default=False)),
                ("trail", models.TextField()),
            ],
            options={
                "ordering": ["id"],
                "abstract": False,
            },
        ),
        migrations.CreateModel(
            name="RandomTable",
            fields=[
                (
                    "id",
                    models.CharField(
                        default=campaigns.engine.rows.create_id,
                        editable=False,
                        max_length=32,
                        primary_key=True,
                        serialize=False,
                    ),
                ),
                ("is_archived", models.BooleanField(default=False)),
                ("name", models.CharField(blank=True, max_length=120)),
                ("origins", models.TextField()),
                ("die", models.CharField(default="1d6", max_length=120)),
                ("rows", models.TextField()),
                ("is_drawn_once", models.BooleanField(default=False, verbose_name="each row comes up only once")),
                ("notes", models.TextField(blank=True, max_length=2000000, verbose_name="GM notes")),
                ("purpose", models.CharField(blank=True, max_length=240)),
                ("terrain", models.CharField(blank=True, max_length=120)),
                ("drawn_rows", models.TextField()),
            ],
            options={
                "ordering": ["id"],
                "abstract": False,
            },
        ),
        migrations.CreateModel(
            name="RoomAnchor",
            fields=[
                (
                    "id",
                    models.CharField(
                        default=campaigns.engine.rows.create_id,
                        editable=False,
                        max_length=32,
                        primary_key=True,
                        serialize=False,
                    ),
                ),
                ("is_archived", models.BooleanField(default=False)),
                ("point", models.TextField()),
                ("label", models.TextField(blank=True, null=True)),
            ],
            options={
                "ordering": ["id"],
                "abstract": False,
            },
        ),
        migrations.CreateModel(
            name="RulesetChange",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("ruleset_before", models.TextField()),
                ("ruleset_after", models.TextField()),
                ("renamed_skills", models.TextField()),
                ("descriptions", models.TextField()),
                ("row_changes", models.TextField()),
                ("is_reverted", models.BooleanField(default=False)),
            ],
            options={
                "ordering": ["id"],
            },
        ),
        migrations.CreateModel(
            name="RulesetDraft",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("token", models.CharField(max_length=16)),
                ("content", models.TextField()),
                ("updated_at", models.DateTimeField(auto_now=True)),
            ],
        ),
        migrations.CreateModel(
            name="Secret",
            fields=[
                (
                    "id",
                    models.CharField(
                        default=campaigns.engine.rows.create_id,
                        editable=False,
                        max_length=32,
                        primary_key=True,
                        serialize=False,
                    ),
                ),
                ("is_archived", models.BooleanField(default=False)),
                ("name", models.CharField(blank=True, max_length=120)),
                ("origins", models.TextField()),
                ("notes", models.TextField(blank=True, max_length=2000000, verbose_name="GM notes")),
                ("clue", models.TextField(blank=True, max_length=50000, verbose_name="clue")),
                ("contents", models.TextField(blank=True, max_length=50000, verbose_name="contents")),
                ("is_looted", models.BooleanField(default=False)),
            ],
            options={
                "ordering": ["id"],
                "abstract": False,
            },
        ),
        migrations.CreateModel(
            name="Site",
            fields=[
                (
                    "id",
                    models.CharField(
                        default=campaigns.engine.rows.create_id,
                        editable=False,
                        max_length=32,
                        primary_key=True,
                        serialize=False,
                    ),
                ),
                ("is_archived", models.BooleanField(default=False)),
                ("name", models.CharField(blank=True, max_length=120)),
                ("origins", models.TextField()),
                ("kind", models.CharField(default="dungeon", max_length=16)),
                ("notes", models.TextField(blank=True, max_length=2000000, verbose_name="GM notes")),
                (
                    "is_private",
                    models.BooleanField(default=False, verbose_name="keep its name from the players until I show it"),
                ),
                ("is_pointy", models.BooleanField(default=False)),
                ("quest", models.TextField(blank=True, max_length=50000, verbose_name="a patron’s quest")),
                ("is_quest_done", models.BooleanField(default=False)),
                ("visited_room_count", models.PositiveIntegerField(default=0)),
            ],
            options={
                "ordering": ["id"],
                "abstract": False,
            },
        ),
        migrations.CreateModel(
            name="SiteClock",
            fields=[
                (
                    "id",
                    models.CharField(
                        default=campaigns.engine.rows.create_id,
                        editable=False,
                        max_length=32,
                        primary_key=True,
                        serialize=False,
                    ),
                ),
                ("is_archived", models.BooleanField(default=False)),
                ("game_time_minutes", models.PositiveIntegerField(default=0)),
                ("proposals", models.TextField()),
            ],
            options={
                "ordering": ["id"],
                "abstract": False,
            },
        ),
        migrations.CreateModel(
            name="SiteHistory",
            fields=[
                (
                    "id",
                    models.CharField(
                        default=campaigns.engine.rows.create_id,
                        editable=False,
                        max_length=32,
                        primary_key=True,
                        serialize=False,
                    ),
                ),
                ("is_archived", models.BooleanField(default=False)),
                ("name", models.CharField(blank=True, max_length=120)),
                ("origins", models.TextField()),
                ("notes", models.TextField(blank=True, max_length=2000000, verbose_name="GM notes")),
                ("founder", models.CharField(blank=True, max_length=120)),
                ("origin", models.TextField(blank=True, max_length=50000, verbose_name="origin")),
                ("downfall", models.TextField(blank=True, max_length=50000, verbose_name="downfall")),
                ("prize", models.TextField(blank=True, max_length=50000, verbose_name="prize")),
                ("theme", models.CharField(blank=True, max_length=255)),
                ("seed", models.PositiveIntegerField(default=0)),
                ("size", models.PositiveIntegerField(default=0)),
                ("danger", models.PositiveIntegerField(default=1)),
                ("is_pending", models.BooleanField(default=False)),
            ],
            options={
                "ordering": ["id"],
                "abstract": False,
            },
        ),
        migrations.CreateModel(
            name="Submission",
            fields=[
                ("digest", models.CharField(max_length=64, primary_key=True, serialize=False)),
                ("created_at", models.DateTimeField(db_index=True, default=django.utils.timezone.now)),
                ("status_code", models.PositiveSmallIntegerField(default=0)),
                ("headers", models.JSONField(default=dict)),
                ("content", models.TextField(blank=True)),
            ],
        ),
        migrations.CreateModel(
            name="Thread",
            fields=[
                (
                    "id",
                    models.CharField(
                        default=campaigns.engine.rows.create_id,
                        editable=False,
                        max_length=32,
                        primary_key=True,
                        serialize=False,
                    ),
                ),
                ("is_archived", models.BooleanField(default=False)),
                ("name", models.CharField(blank=True, max_length=120)),
                ("origins", models.TextField()),
                ("kind", models.CharField(default="custom", max_length=16)),
                ("text", models.TextField(blank=True, max_length=50000, verbose_name="text")),
                ("notes", models.TextField(blank=True, max_length=2000000, verbose_name="GM notes")),
                ("effect", models.CharField(blank=True, max_length=16)),
                ("location_name", models.TextField(blank=True)),
                ("due_time_minutes", models.PositiveIntegerField(blank=True, null=True)),
                ("is_held", models.BooleanField(default=False)),
                ("is_resolved", models.BooleanField(default=False)),
            ],
            options={
                "ordering": ["id"],
                "abstract": False,
            },
        ),
        migrations.CreateModel(
            name="Trace",
            fields=[
                (
                    "id",
                    models.CharField(
                        default=campaigns.engine.rows.create_id,
                        editable=False,
                        max_length=32,
                        primary_key=True,
                        serialize=False,
                    ),
                ),
                ("is_archived", models.BooleanField(default=False)),
                ("name", models.CharField(blank=True, max_length=120)),
                ("origins", models.TextField()),
                ("notes", models.TextField(blank=True, max_length=2000000, verbose_name="GM notes")),
                ("text", models.TextField(blank=True, max_length=50000, verbose_name="text")),
                ("game_time_minutes", models.IntegerField(default=0)),
                ("is_from_play", models.BooleanField(default=False)),
            ],
            options={
                "ordering": ["id"],
                "abstract": False,
            },
        ),
        migrations.CreateModel(
            name="Visit",
            fields=[
                (
                    "id",
                    models.CharField(
                        default=campaigns.engine.rows.create_id,
                        editable=False,
                        max_length=32,
                        primary_key=True,
                        serialize=False,
                    ),
                ),
                ("is_archived", models.BooleanField(default=False)),
                ("game_time_minutes", models.PositiveIntegerField(default=0)),
            ],
            options={
                "ordering": ["id"],
                "abstract": False,
            },
        ),
        migrations.AddIndex(
            model_name="attempt",
            index=models.Index(fields=["client_digest", "subject_digest"], name="attempt_client_subject"),
        ),
        migrations.CreateModel(
            name="Hex",
            fields=[
                (
                    "area_ptr",
                    models.OneToOneField(
                        auto_created=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        parent_link=True,
                        primary_key=True,
                        serialize=False,
                        to="campaigns.area",
                    ),
                ),
                ("column", models.IntegerField()),
                ("row", models.IntegerField()),
                ("terrain", models.CharField(blank=True, max_length=120)),
                ("impassable_override", models.BooleanField(blank=True, null=True, verbose_name="impassable")),
                ("has_shelter", models.BooleanField(default=False, verbose_name="has a shelter to find")),
                ("landmark", models.CharField(blank=True, max_length=16)),
                ("rivers", models.TextField()),
                ("roads", models.TextField()),
                ("shelter_state", models.CharField(default="unknown", max_length=16)),
                ("is_drift_only", models.BooleanField(default=False)),
            ],
            options={
                "ordering": ["id"],
            },
            bases=("campaigns.area",),
        ),
        migrations.CreateModel(
            name="Room",
            fields=[
                (
                    "area_ptr",
                    models.OneToOneField(
                        auto_created=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        parent_link=True,
                        primary_key=True,
                        serialize=False,
                        to="campaigns.area",
                    ),
                ),
                ("is_passage", models.BooleanField(default=False, verbose_name="a mere passage")),
                ("is_entrance", models.BooleanField(default=False, verbose_name="a way in and out")),
                ("shape", models.CharField(default="polygon", max_length=16)),
                ("outline", models.TextField()),
                ("decorations", models.TextField()),
                ("visit_number", models.PositiveIntegerField(default=0)),
            ],
            options={
                "ordering": ["id"],
                "abstract": False,
            },
            bases=("campaigns.area",),
        ),
        migrations.AddField(
            model_name="campaign",
            name="owner",
            field=models.ForeignKey(
                null=True, on_delete=django.db.models.deletion.PROTECT, to=settings.AUTH_USER_MODEL
            ),
        ),
        migrations.AddField(
            model_name="area",
            name="campaign",
            field=models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, to="campaigns.campaign"),
        ),
        migrations.AddField(
            model_name="character",
            name="campaign",
            field=models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, to="campaigns.campaign"),
        ),
        migrations.AddField(
            model_name="creature",
            name="area",
            field=models.ForeignKey(
                blank=True,
                null=True,
                on_delete=django.db.models.deletion.SET_NULL,
                related_name="+",
                to="campaigns.area",
            ),
        ),
        migrations.AddField(
            model_name="creature",
            name="campaign",
            field=models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, to="campaigns.campaign"),
        ),
        migrations.AddField(
            model_name="creature",
            name="current_area",
            field=models.ForeignKey(
                blank=True,
                null=True,
                on_delete=django.db.models.deletion.SET_NULL,
                related_name="+",
                to="campaigns.area",
            ),
        ),
        migrations.AddField(
            model_name="delvelayer",
            name="campaign",
            field=models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, to="campaigns.campaign"),
        ),
        migrations.AddField(
            model_name="exit",
            name="campaign",
            field=models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, to="campaigns.campaign"),
        ),
        migrations.AddField(
            model_name="faction",
            name="campaign",
            field=models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, to="campaigns.campaign"),
        ),
        migrations.AddField(
            model_name="faction",
            name="lair_area",
            field=models.ForeignKey(
                blank=True,
                null=True,
                on_delete=django.db.models.deletion.SET_NULL,
                related_name="+",
                to="campaigns.area",
            ),
        ),
        migrations.AddField(
            model_name="creature",
            name="faction",
            field=models.ForeignKey(
                blank=True,
                null=True,
                on_delete=django.db.models.deletion.SET_NULL,
                related_name="+",
                to="campaigns.faction",
            ),
        ),
        migrations.AddField(
            model_name="factionrelation",
            name="campaign",
            field=models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, to="campaigns.campaign"),
        ),
        migrations.AddField(
            model_name="factionrelation",
            name="faction",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE, related_name="+", to="campaigns.faction"
            ),
        ),
        migrations.AddField(
            model_name="factionrelation",
            name="other_faction",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE, related_name="+", to="campaigns.faction"
            ),
        ),
        migrations.AddField(
            model_name="feature",
            name="area",
            field=models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name="+", to="campaigns.area"),
        ),
        migrations.AddField(
            model_name="feature",
            name="campaign",
            field=models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, to="campaigns.campaign"),
        ),
        migrations.AddField(
            model_name="feature",
            name="landmark_area",
            field=models.ForeignKey(
                blank=True,
                null=True,
                on_delete=django.db.models.deletion.SET_NULL,
                related_name="+",
                to="campaigns.area",
            ),
        ),
        migrations.AddField(
            model_name="gamesession",
            name="campaign",
            field=models.ForeignKey(
                db_index=False, on_delete=django.db.models.deletion.CASCADE, to="campaigns.campaign"
            ),
        ),
        migrations.AddField(
            model_name="campaign",
            name="current_session",
            field=models.ForeignKey(
                null=True, on_delete=django.db.models.deletion.SET_NULL, related_name="+", to="campaigns.gamesession"
            ),
        ),
        migrations.AddField(
            model_name="campaign",
            name="recap_session",
            field=models.ForeignKey(
                null=True, on_delete=django.db.models.deletion.SET_NULL, related_name="+", to="campaigns.gamesession"
            ),
        ),
        migrations.AddField(
            model_name="handout",
            name="area",
            field=models.ForeignKey(
                blank=True,
                null=True,
                on_delete=django.db.models.deletion.CASCADE,
                related_name="+",
                to="campaigns.area",
            ),
        ),
        migrations.AddField(
            model_name="handout",
            name="campaign",
            field=models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, to="campaigns.campaign"),
        ),
        migrations.AddField(
            model_name="handout",
            name="creature",
            field=models.ForeignKey(
                blank=True,
                null=True,
                on_delete=django.db.models.deletion.CASCADE,
                related_name="+",
                to="campaigns.creature",
            ),
        ),
        migrations.AddField(
            model_name="hazard",
            name="area",
            field=models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name="+", to="campaigns.area"),
        ),
        migrations.AddField(
            model_name="hazard",
            name="campaign",
            field=models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, to="campaigns.campaign"),
        ),
        migrations.AddField(
            model_name="imagefile",
            name="campaign",
            field=models.ForeignKey(
                db_index=False, on_delete=django.db.models.deletion.CASCADE, to="campaigns.campaign"
            ),
        ),
        migrations.AddField(
            model_name="job",
            name="owner",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE, related_name="jobs", to=settings.AUTH_USER_MODEL
            ),
        ),
        migrations.AddField(
            model_name="journalrecord",
            name="campaign",
            field=models.ForeignKey(
                db_index=False, on_delete=django.db.models.deletion.CASCADE, to="campaigns.campaign"
            ),
        ),
        migrations.AddField(
            model_name="level",
            name="campaign",
            field=models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, to="campaigns.campaign"),
        ),
        migrations.AddField(
            model_name="lock",
            name="campaign",
            field=models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, to="campaigns.campaign"),
        ),
        migrations.AddField(
            model_name="lock",
            name="exit",
            field=models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name="+", to="campaigns.exit"),
        ),
        migrations.AddField(
            model_name="lock",
            name="key_area",
            field=models.ForeignKey(
                blank=True,
                null=True,
                on_delete=django.db.models.deletion.SET_NULL,
                related_name="+",
                to="campaigns.area",
            ),
        ),
        migrations.AddField(
            model_name="logentry",
            name="area",
            field=models.ForeignKey(
                db_index=False,
                null=True,
                on_delete=django.db.models.deletion.SET_NULL,
                related_name="+",
                to="campaigns.area",
            ),
        ),
        migrations.AddField(
            model_name="logentry",
            name="believed_area",
            field=models.ForeignKey(
                db_index=False,
                null=True,
                on_delete=django.db.models.deletion.SET_NULL,
                related_name="+",
                to="campaigns.area",
            ),
        ),
        migrations.AddField(
            model_name="logentry",
            name="campaign",
            field=models.ForeignKey(
                db_index=False, on_delete=django.db.models.deletion.CASCADE, to="campaigns.campaign"
            ),
        ),
        migrations.AddField(
            model_name="logentry",
            name="character",
            field=models.ForeignKey(
                db_index=False,
                null=True,
                on_delete=django.db.models.deletion.SET_NULL,
                related_name="+",
                to="campaigns.character",
            ),
        ),
        migrations.AddField(
            model_name="logentry",
            name="layer",
            field=models.ForeignKey(
                db_index=False,
                null=True,
                on_delete=django.db.models.deletion.SET_NULL,
                related_name="+",
                to="campaigns.delvelayer",
            ),
        ),
        migrations.AddField(
            model_name="logentry",
            name="player_area",
            field=models.ForeignKey(
                db_index=False,
                null=True,
                on_delete=django.db.models.deletion.SET_NULL,
                related_name="+",
                to="campaigns.area",
            ),
        ),
        migrations.AddField(
            model_name="logentry",
            name="session",
            field=models.ForeignKey(
                db_index=False, on_delete=django.db.models.deletion.CASCADE, to="campaigns.gamesession"
            ),
        ),
        migrations.AddField(
            model_name="disclosure",
            name="entry",
            field=models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, to="campaigns.logentry"),
        ),
        migrations.AddField(
            model_name="mapimage",
            name="campaign",
            field=models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, to="campaigns.campaign"),
        ),
        migrations.AddField(
            model_name="mapimage",
            name="level",
            field=models.ForeignKey(
                blank=True, null=True, on_delete=django.db.models.deletion.CASCADE, to="campaigns.level"
            ),
        ),
        migrations.AddField(
            model_name="party",
            name="area",
            field=models.ForeignKey(
                blank=True,
                null=True,
                on_delete=django.db.models.deletion.SET_NULL,
                related_name="+",
                to="campaigns.area",
            ),
        ),
        migrations.AddField(
            model_name="party",
            name="campaign",
            field=models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, to="campaigns.campaign"),
        ),
        migrations.AddField(
            model_name="party",
            name="explorer",
            field=models.ForeignKey(
                blank=True,
                null=True,
                on_delete=django.db.models.deletion.SET_NULL,
                related_name="+",
                to="campaigns.character",
            ),
        ),
        migrations.AddField(
            model_name="party",
            name="layer",
            field=models.ForeignKey(
                blank=True,
                null=True,
                on_delete=django.db.models.deletion.SET_NULL,
                related_name="+",
                to="campaigns.delvelayer",
            ),
        ),
        migrations.AddField(
            model_name="logentry",
            name="party",
            field=models.ForeignKey(
                db_index=False,
                null=True,
                on_delete=django.db.models.deletion.SET_NULL,
                related_name="+",
                to="campaigns.party",
            ),
        ),
        migrations.AddField(
            model_name="character",
            name="party",
            field=models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, to="campaigns.party"),
        ),
        migrations.AddField(
            model_name="position",
            name="area",
            field=models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, to="campaigns.area"),
        ),
        migrations.AddField(
            model_name="position",
            name="campaign",
            field=models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, to="campaigns.campaign"),
        ),
        migrations.AddField(
            model_name="position",
            name="party",
            field=models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.CASCADE, to="campaigns.party"),
        ),
        migrations.AddField(
            model_name="randomtable",
            name="campaign",
            field=models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, to="campaigns.campaign"),
        ),
        migrations.AddField(
            model_name="randomtable",
            name="layer",
            field=models.ForeignKey(
                blank=True,
                null=True,
                on_delete=django.db.models.deletion.SET_NULL,
                related_name="+",
                to="campaigns.delvelayer",
            ),
        ),
        migrations.AddField(
            model_name="roomanchor",
            name="campaign",
            field=models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, to="campaigns.campaign"),
        ),
        migrations.AddField(
            model_name="roomanchor",
            name="level",
            field=models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, to="campaigns.level"),
        ),
        migrations.AddField(
            model_name="rulesetchange",
            name="campaign",
            field=models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, to="campaigns.campaign"),
        ),
        migrations.AddField(
            model_name="rulesetdraft",
            name="campaign",
            field=models.ForeignKey(
                db_index=False, on_delete=django.db.models.deletion.CASCADE, to="campaigns.campaign"
            ),
        ),
        migrations.AddField(
            model_name="secret",
            name="area",
            field=models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name="+", to="campaigns.area"),
        ),
        migrations.AddField(
            model_name="secret",
            name="campaign",
            field=models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, to="campaigns.campaign"),
        ),
        migrations.AddField(
            model_name="secret",
            name="exit",
            field=models.ForeignKey(
                blank=True,
                null=True,
                on_delete=django.db.models.deletion.CASCADE,
                related_name="+",
                to="campaigns.exit",
            ),
        ),
        migrations.AddField(
            model_name="site",
            name="campaign",
            field=models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, to="campaigns.campaign"),
        ),
        migrations.AddField(
            model_name="site",
            name="start_area",
            field=models.ForeignKey(
                blank=True,
                null=True,
                on_delete=django.db.models.deletion.SET_NULL,
                related_name="+",
                to="campaigns.area",
            ),
        ),
        migrations.AddField(
            model_name="secret",
            name="site",
            field=models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name="+", to="campaigns.site"),
        ),
        migrations.AddField(
            model_name="roomanchor",
            name="site",
            field=models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, to="campaigns.site"),
        ),
        migrations.AddField(
            model_name="randomtable",
            name="site",
            field=models.ForeignKey(
                blank=True,
                null=True,
                on_delete=django.db.models.deletion.SET_NULL,
                related_name="+",
                to="campaigns.site",
            ),
        ),
        migrations.AddField(
            model_name="position",
            name="site",
            field=models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, to="campaigns.site"),
        ),
        migrations.AddField(
            model_name="party",
            name="site",
            field=models.ForeignKey(
                blank=True,
                null=True,
                on_delete=django.db.models.deletion.SET_NULL,
                related_name="+",
                to="campaigns.site",
            ),
        ),
        migrations.AddField(
            model_name="mapimage",
            name="site",
            field=models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, to="campaigns.site"),
        ),
        migrations.AddField(
            model_name="logentry",
            name="site",
            field=models.ForeignKey(
                db_index=False,
                null=True,
                on_delete=django.db.models.deletion.SET_NULL,
                related_name="+",
                to="campaigns.site",
            ),
        ),
        migrations.AddField(
            model_name="lock",
            name="site",
            field=models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name="+", to="campaigns.site"),
        ),
        migrations.AddField(
            model_name="level",
            name="site",
            field=models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, to="campaigns.site"),
        ),
        migrations.AddField(
            model_name="hazard",
            name="site",
            field=models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name="+", to="campaigns.site"),
        ),
        migrations.AddField(
            model_name="feature",
            name="site",
            field=models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name="+", to="campaigns.site"),
        ),
        migrations.AddField(
            model_name="factionrelation",
            name="site",
            field=models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name="+", to="campaigns.site"),
        ),
        migrations.AddField(
            model_name="faction",
            name="site",
            field=models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name="+", to="campaigns.site"),
        ),
        migrations.AddField(
            model_name="exit",
            name="site",
            field=models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, to="campaigns.site"),
        ),
        migrations.AddField(
            model_name="disclosure",
            name="site",
            field=models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.CASCADE, to="campaigns.site"),
        ),
        migrations.AddField(
            model_name="delvelayer",
            name="site",
            field=models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, to="campaigns.site"),
        ),
        migrations.AddField(
            model_name="creature",
            name="site",
            field=models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name="+", to="campaigns.site"),
        ),
        migrations.AddField(
            model_name="area",
            name="site",
            field=models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, to="campaigns.site"),
        ),
        migrations.AddField(
            model_name="siteclock",
            name="campaign",
            field=models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, to="campaigns.campaign"),
        ),
        migrations.AddField(
            model_name="siteclock",
            name="site",
            field=models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name="+", to="campaigns.site"),
        ),
        migrations.AddField(
            model_name="sitehistory",
            name="campaign",
            field=models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, to="campaigns.campaign"),
        ),
        migrations.AddField(
            model_name="sitehistory",
            name="prize_area",
            field=models.ForeignKey(
                blank=True,
                null=True,
                on_delete=django.db.models.deletion.SET_NULL,
                related_name="+",
                to="campaigns.area",
            ),
        ),
        migrations.AddField(
            model_name="sitehistory",
            name="site",
            field=models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name="+", to="campaigns.site"),
        ),
        migrations.AddField(
            model_name="thread",
            name="area",
            field=models.ForeignKey(
                blank=True,
                null=True,
                on_delete=django.db.models.deletion.SET_NULL,
                related_name="+",
                to="campaigns.area",
            ),
        ),
        migrations.AddField(
            model_name="thread",
            name="campaign",
            field=models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, to="campaigns.campaign"),
        ),
        migrations.AddField(
            model_name="thread",
            name="party",
            field=models.ForeignKey(
                blank=True,
                null=True,
                on_delete=django.db.models.deletion.SET_NULL,
                related_name="+",
                to="campaigns.party",
            ),
        ),
        migrations.AddField(
            model_name="thread",
            name="site",
            field=models.ForeignKey(
                blank=True,
                null=True,
                on_delete=django.db.models.deletion.SET_NULL,
                related_name="+",
                to="campaigns.site",
            ),
        ),
        migrations.AddField(
            model_name="trace",
            name="area",
            field=models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name="+", to="campaigns.area"),
        ),
        migrations.AddField(
            model_name="trace",
            name="campaign",
            field=models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, to="campaigns.campaign"),
        ),
        migrations.AddField(
            model_name="trace",
            name="creature",
            field=models.ForeignKey(
                blank=True,
                null=True,
                on_delete=django.db.models.deletion.SET_NULL,
                related_name="+",
                to="campaigns.creature",
            ),
        ),
        migrations.AddField(
            model_name="trace",
            name="site",
            field=models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name="+", to="campaigns.site"),
        ),
        migrations.AddField(
            model_name="visit",
            name="area",
            field=models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, to="campaigns.area"),
        ),
        migrations.AddField(
            model_name="visit",
            name="campaign",
            field=models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, to="campaigns.campaign"),
        ),
        migrations.AddField(
            model_name="visit",
            name="party",
            field=models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.CASCADE, to="campaigns.party"),
        ),
        migrations.AddField(
            model_name="visit",
            name="site",
            field=models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, to="campaigns.site"),
        ),
        migrations.CreateModel(
            name="DelveLocation",
            fields=[
                (
                    "area_ptr",
                    models.OneToOneField(
                        auto_created=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        parent_link=True,
                        primary_key=True,
                        serialize=False,
                        to="campaigns.area",
                    ),
                ),
                ("role", models.CharField(default="location", max_length=16)),
                ("is_known", models.BooleanField(default=False)),
                ("layer", models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, to="campaigns.delvelayer")),
            ],
            options={
                "ordering": ["id"],
                "abstract": False,
            },
            bases=("campaigns.area",),
        ),
        migrations.AddField(
            model_name="party",
            name="believed_hex",
            field=models.ForeignKey(
                blank=True,
                null=True,
                on_delete=django.db.models.deletion.SET_NULL,
                related_name="+",
                to="campaigns.hex",
            ),
        ),
        migrations.AddField(
            model_name="party",
            name="entrance_hex",
            field=models.ForeignKey(
                blank=True,
                null=True,
                on_delete=django.db.models.deletion.SET_NULL,
                related_name="+",
                to="campaigns.hex",
            ),
        ),
        migrations.AddField(
            model_name="hex",
            name="entrance_site",
            field=models.ForeignKey(
                blank=True,
                null=True,
                on_delete=django.db.models.deletion.SET_NULL,
                related_name="+",
                to="campaigns.site",
            ),
        ),
        migrations.AddField(
            model_name="hex",
            name="improvised_site",
            field=models.ForeignKey(
                blank=True,
                null=True,
                on_delete=django.db.models.deletion.SET_NULL,
                related_name="+",
                to="campaigns.site",
            ),
        ),
        migrations.AddField(
            model_name="roomanchor",
            name="room",
            field=models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name="+", to="campaigns.room"),
        ),
        migrations.AddField(
            model_name="room",
            name="level",
            field=models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, to="campaigns.level"),
        ),
        migrations.AddField(
            model_name="hex",
            name="entrance_room",
            field=models.ForeignKey(
                blank=True,
                null=True,
                on_delete=django.db.models.deletion.SET_NULL,
                related_name="+",
                to="campaigns.room",
            ),
        ),
        migrations.AddField(
            model_name="exit",
            name="from_room",
            field=models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name="+", to="campaigns.room"),
        ),
        migrations.AddField(
            model_name="exit",
            name="to_room",
            field=models.ForeignKey(
                blank=True,
                null=True,
                on_delete=django.db.models.deletion.CASCADE,
                related_name="+",
                to="campaigns.room",
            ),
        ),
        migrations.AddConstraint(
            model_name="gamesession",
            constraint=models.UniqueConstraint(fields=("campaign", "number"), name="game_session_number"),
        ),
        migrations.AddConstraint(
            model_name="imagefile",
            constraint=models.UniqueConstraint(fields=("campaign", "digest"), name="image_file_digest"),
        ),
        migrations.AddConstraint(
            model_name="journalrecord",
            constraint=models.UniqueConstraint(fields=("campaign", "revision"), name="journal_revision"),
        ),
        migrations.AddConstraint(
            model_name="journalrecord",
            constraint=models.UniqueConstraint(fields=("campaign", "request_id"), name="journal_request_id"),
        ),
        migrations.AddConstraint(
            model_name="rulesetdraft",
            constraint=models.UniqueConstraint(fields=("campaign", "token"), name="ruleset_draft_token"),
        ),
        migrations.AddConstraint(
            model_name="position",
            constraint=models.UniqueConstraint(fields=("party", "site"), name="position_party_site"),
        ),
        migrations.AddIndex(
            model_name="logentry",
            index=models.Index(fields=["session", "number"], name="campaigns_l_session_02e6b5_idx"),
        ),
        migrations.AddIndex(
            model_name="logentry",
            index=models.Index(fields=["party", "number"], name="campaigns_l_party_i_536c4e_idx"),
        ),
        migrations.AddIndex(
            model_name="logentry",
            index=models.Index(fields=["site", "number"], name="campaigns_l_site_id_c9debe_idx"),
        ),
        migrations.AddIndex(
            model_name="logentry",
            index=models.Index(fields=["area", "number"], name="campaigns_l_area_id_bd108c_idx"),
        ),
        migrations.AddIndex(
            model_name="logentry",
            index=models.Index(fields=["player_area", "number"], name="campaigns_l_player__29c5d2_idx"),
        ),
        migrations.AddIndex(
            model_name="logentry",
            index=models.Index(fields=["layer", "number"], name="campaigns_l_layer_i_1d9dee_idx"),
        ),
        migrations.AddIndex(
            model_name="logentry",
            index=models.Index(fields=["character", "number"], name="campaigns_l_charact_6d47ac_idx"),
        ),
        migrations.AddIndex(
            model_name="logentry",
            index=models.Index(fields=["campaign", "category", "number"], name="campaigns_l_campaig_aa160c_idx"),
        ),
        migrations.AddIndex(
            model_name="logentry",
            index=models.Index(fields=["area", "category", "number"], name="campaigns_l_area_id_c370ba_idx"),
        ),
        migrations.AddIndex(
            model_name="logentry",
            index=models.Index(fields=["player_area", "category", "number"], name="campaigns_l_player__b09641_idx"),
        ),
        migrations.AddIndex(
            model_name="logentry",
            index=models.Index(
                condition=models.Q(("is_starred", True)), fields=["campaign", "number"], name="log_entry_starred"
            ),
        ),
        migrations.AddIndex(
            model_name="logentry",
            index=models.Index(
                condition=models.Q(("is_pending", True)), fields=["campaign", "number"], name="log_entry_pending"
            ),
        ),
        migrations.AddConstraint(
            model_name="logentry",
            constraint=models.UniqueConstraint(fields=("campaign", "number"), name="log_entry_number"),
        ),
        migrations.AddConstraint(
            model_name="logentry",
            constraint=models.UniqueConstraint(fields=("campaign", "public_number"), name="log_entry_public_number"),
        ),
        migrations.AddIndex(
            model_name="disclosure",
            index=models.Index(fields=["key", "entry"], name="campaigns_d_key_345b49_idx"),
        ),
        migrations.AddIndex(
            model_name="disclosure",
            index=models.Index(
                condition=models.Q(("is_current", True)), fields=["site", "key"], name="disclosure_current"
            ),
        ),
        migrations.AddIndex(
            model_name="thread",
            index=models.Index(fields=["campaign", "is_resolved"], name="campaigns_t_campaig_1038f7_idx"),
        ),
        migrations.AddConstraint(
            model_name="visit",
            constraint=models.UniqueConstraint(fields=("party", "area"), name="visit_party_area"),
        ),
        migrations.AddIndex(
            model_name="hex",
            index=models.Index(fields=["column", "row"], name="campaigns_h_column_afd614_idx"),
        ),
        migrations.RunPython(create_search_index),
        migrations.RunPython(convert_tables),
    ]
