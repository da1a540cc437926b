"""The house-rules editor. Each request carries the whole draft, so two tabs never share unsaved state."""

from typing import Any

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils.http import content_disposition_header
from django.utils.text import slugify
from django.views.decorators.http import require_http_methods, require_POST, require_safe

from campaigns.archive import ruleset_file
from campaigns.engine.errors import RuleViolation
from campaigns.engine.ruleset.schema import Ruleset, load_default_ruleset
from campaigns.models import Campaign
from campaigns.models.house_rules import RulesetDraft
from campaigns.realtime.broadcast import broadcast_state
from campaigns.services import house_rules
from campaigns.views.access import require_campaign
from campaigns.views.house_rules import draft as drafts
from campaigns.views.house_rules.changes import describe_changes
from campaigns.views.house_rules.document import build_document, get_renamed_skills, get_row_titles, parse_document
from campaigns.views.house_rules.draft import Draft
from campaigns.views.house_rules.odds import compute_odds_tables
from campaigns.views.house_rules.sections import CHAPTERS, SECTIONS

ROW_OFFSETS = {"up": -1, "down": 1}


@require_safe
@require_campaign
def export_ruleset(request: HttpRequest, campaign: Campaign) -> HttpResponse:
    file_name = f"{slugify(campaign.name, allow_unicode=True) or 'campaign'}-rules.toml"
    return HttpResponse(
        ruleset_file.encode_ruleset(campaign.ruleset),
        "application/toml; charset=utf-8",
        headers={"Content-Disposition": content_disposition_header(True, file_name)},
    )


@require_POST
@require_campaign
def preview_ruleset(request: HttpRequest, campaign: Campaign) -> HttpResponse:
    """Store the draft as it is typed, and render the odds, errors and changes beside the fields."""
    draft = _read_posted_draft(request, campaign)
    context = _build_preview_context(campaign, draft, request.POST.get("chapter", ""))
    _store_draft(campaign, draft, has_changes=bool(context["changes"]))
    return render(request, "gm/house_rules/preview_update.html", context)


@require_http_methods(["GET", "HEAD", "POST"])
@require_campaign
def edit_ruleset(request: HttpRequest, campaign: Campaign) -> HttpResponse:
    """Each button posts a `command`. Only `save`, `revert` and `reapply` change the rules in play."""
    command, _, argument = request.POST.get("command", "").partition(" ")
    chapter_id = argument if command == "open" else request.POST.get("chapter") or request.GET.get("chapter", "")
    chapter_id = chapter_id if chapter_id in CHAPTERS else next(iter(CHAPTERS))
    page = {"toml": request.POST.get("toml", ""), "notice": "", "error": "", "file_error": "", "focused_row_id": ""}
    if command == "save" and (request.FILES or page["toml"].strip()):
        command = "import"  # a chosen file or pasted text is never dropped unread
    if command == "import":
        chapter_id = "file"
    is_post = request.method == "POST"
    draft = _read_posted_draft(request, campaign) if is_post else _load_draft(campaign)
    try:
        _run_command(request, campaign, draft, command, argument, page)
    except RuleViolation as violation:
        page["file_error" if command == "import" else "error"] = str(violation)
    context = _build_preview_context(campaign, draft, chapter_id)
    if is_post:
        _store_draft(campaign, draft, has_changes=bool(context["changes"]))
    elif context["changes"]:
        page["notice"] = "Your unsaved changes are restored."
    context |= page | {
        "nav_section": "rules",
        "chapters": CHAPTERS,
        "chapter_id": chapter_id,
        "formsets": [
            (section, drafts.bind_section(section, draft.document)) for section in CHAPTERS[chapter_id].sections
        ],
        "row_titles": get_row_titles(draft.document),
        "encoded_draft": drafts.encode_draft(draft),
        "revertible_change": house_rules.get_revertible_change(campaign),
        "reverted_change": house_rules.get_reverted_change(campaign),
        "max_file_size": ruleset_file.MAX_FILE_SIZE,
    }
    return render(request, "gm/house_rules/page.html", context)


def _run_command(
    request: HttpRequest, campaign: Campaign, draft: Draft, command: str, argument: str, page: dict[str, str]
) -> None:
    section_id, _, row_id = argument.partition(" ")
    section = SECTIONS.get(section_id)
    match command:
        case "save":
            page["notice"] = _save_draft(campaign, draft)
        case "revert":
            house_rules.revert_change(campaign, argument)
            _publish_ruleset(campaign, draft)
            page["notice"] = "The rules are back as they were before that save."
        case "reapply":
            house_rules.reapply_change(campaign, argument)
            _publish_ruleset(campaign, draft)
            page["notice"] = "That save applies again."
        case "import":
            if upload := request.FILES.get("file"):
                page["toml"] = ruleset_file.decode_ruleset_file(upload.read(ruleset_file.MAX_FILE_SIZE + 1))
            _replace_document(draft, ruleset_file.parse_ruleset(page["toml"]))
            page |= {"toml": "", "notice": "Those rules are read. Look over the changes, then save them."}
        case "reset":
            _replace_document(draft, load_default_ruleset())
            page["notice"] = "These are the published rules. Look over the changes, then save them."
        case "discard":
            _replace_document(draft, campaign.ruleset)
        case "keep_own" | "use_saved":
            drafts.resolve_conflict(draft, argument, use_saved_value=command == "use_saved")
        case "add" if section and section.row_noun:
            page["focused_row_id"] = drafts.add_row(draft, section)
        case "remove" if section and section.row_noun:
            drafts.remove_row(draft, section, row_id)
        case "up" | "down" if section and section.row_noun:
            drafts.move_row(draft, section, row_id, ROW_OFFSETS[command])


def _replace_document(draft: Draft, ruleset: Ruleset) -> None:
    draft.document, draft.conflicts = build_document(ruleset), []


def _publish_ruleset(campaign: Campaign, draft: Draft) -> None:
    drafts.rebase_draft(draft, campaign.ruleset)
    broadcast_state(campaign)


def _save_draft(campaign: Campaign, draft: Draft) -> str:
    if draft.conflicts:
        raise RuleViolation("Not saved. Another window changed the same rules: choose which value to keep.")
    ruleset, errors = parse_document(draft.document)
    if not ruleset:
        raise RuleViolation(f"Not saved. {errors[0]}")
    changes = describe_changes(draft.base, draft.document)
    if not changes:
        return "These rules are already in play."
    house_rules.change_ruleset(campaign, ruleset, get_renamed_skills(draft.document), changes)
    _replace_document(draft, ruleset)
    _publish_ruleset(campaign, draft)
    return "The rules are saved, and apply from the next roll."


def _decode_draft(text: str, campaign: Campaign) -> Draft:
    return drafts.decode_draft(text, campaign.ruleset) or drafts.create_draft(campaign.ruleset)


def _load_draft(campaign: Campaign) -> Draft:
    stored_draft = RulesetDraft.objects.filter(campaign=campaign).order_by("updated_at").last()
    draft = _decode_draft(stored_draft.content if stored_draft else "", campaign)
    drafts.rebase_draft(draft, campaign.ruleset)
    return draft


def _read_posted_draft(request: HttpRequest, campaign: Campaign) -> Draft:
    draft = _decode_draft(request.POST.get("draft", ""), campaign)
    drafts.apply_form_data(draft, request.POST)
    drafts.rebase_draft(draft, campaign.ruleset)
    return draft


def _store_draft(campaign: Campaign, draft: Draft, *, has_changes: bool) -> None:
    if has_changes:
        content = drafts.encode_draft(draft)
        RulesetDraft.objects.update_or_create(campaign=campaign, token=draft.id, defaults={"content": content})
    else:
        RulesetDraft.objects.filter(campaign=campaign, token=draft.id).delete()


def _build_preview_context(campaign: Campaign, draft: Draft, chapter_id: str) -> dict[str, Any]:
    ruleset, errors = parse_document(draft.document)
    changes = describe_changes(draft.base, draft.document)
    renamed_skills = get_renamed_skills(draft.document)
    return {
        "campaign": campaign,
        "errors": errors,
        "changes": changes,
        "conflicts": drafts.describe_conflicts(draft),
        "losses": house_rules.describe_losses(campaign, ruleset, renamed_skills) if ruleset and changes else [],
        "blocking_reason": house_rules.get_blocking_reason(campaign),
        "odds_tables": compute_odds_tables(chapter_id, ruleset) if ruleset else {},
        "saved_odds_tables": compute_odds_tables(chapter_id, campaign.ruleset),
    }
