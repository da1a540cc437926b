"""Converts a turn in progress. Version 1 stored some of its state as display text, which is mapped back here."""

from typing import Any

from campaigns.archive.version1 import turn_schema
from campaigns.archive.version1.state import Conversion
from campaigns.archive.version1.text import escape_markdown
from campaigns.engine import turns
from campaigns.engine.delve.state import DelveLocation
from campaigns.engine.dice import Roll
from campaigns.engine.party.state import Character
from campaigns.engine.rows import create_id
from campaigns.engine.state import Thread

NIGHT_REST_TITLE = "A night’s rest"
NO_ROLL_REASONS: dict[str, turns.NoRollReason] = {
    "": "",
    "A mere passage: no roll, and no time passes.": "passage",
    "Made safe: no roll.": "safe",
    "The way is blocked, and the party turns back.": "blocked",
}
ENCOUNTER_RESULTS: dict[str, turns.EncounterResult] = {
    "Won in a fight": "won",
    "Got past without a fight": "past",
    "Fled from it": "fled",
}
ACTIVITY_SUFFIXES: dict[str, turns.RestActivity] = {"uses a rest trait": "trait", "makes a skill check": "check"}


class TurnConverter:
    """Raises `LookupError` if a turn refers to a row that does not exist."""

    def __init__(self, conversion: Conversion, area_id: str | None) -> None:
        self.conversion = conversion
        self.area_id = area_id  # where the turn's complications take their hazard and inhabitants from
        self.complication_ids: dict[str, str] = {}  # by old key

    def convert_turn(self, turn: turn_schema.Turn | None) -> Any:
        match turn:
            case turn_schema.Explore():
                return self._convert_explore(turn)
            case turn_schema.Rest():
                return turns.RestTurn(
                    **self._convert_complications(turn, None),
                    is_night=turn.title == NIGHT_REST_TITLE,
                    suggested_complication_ids=turn.suggestion,
                )
            case turn_schema.WayOut():
                explorer_id = self._get_character_id(turn.explorer)
                return turns.DepartureTurn(
                    **self._convert_complications(turn, explorer_id),
                    explorer_id=explorer_id,
                    tags=turn.tags,
                    roll_count=len(turn.rolls),
                    complication_area_ids=[self.area_id] * min(turn.complications, 999) if self.area_id else [],
                )
            case turn_schema.Moment():
                return turns.NoticeTurn()
            case turn_schema.Check():
                return self._convert_check(turn)
            case turn_schema.Stage():
                return self._convert_stage(turn)
            case turn_schema.Camp():
                return self._convert_camp(turn)
        return None

    def _require_character_id(self, key: str) -> str:
        return self.conversion.require_id(Character, key)

    def _get_character_id(self, key: str) -> str | None:
        return self._require_character_id(key) if key else None

    def _convert_complications(self, turn: turn_schema.ComplicationTurn, character_id: str | None) -> dict[str, Any]:
        for chosen in turn.chosen:
            self.complication_ids[chosen.key] = self.conversion.get_id(Thread, chosen.key) or create_id()
        complications = [
            turns.AppliedComplication(
                id=self.complication_ids[chosen.key],
                complication_id=chosen.complication,
                effect=chosen.effect,
                name=chosen.name,
                text=escape_markdown(chosen.text),
                area_id=self.area_id,
                character_id=character_id,
                is_held=chosen.held,
                is_described=bool(chosen.told),
            )
            for chosen in turn.chosen
        ]
        return {
            "procedure_id": turn.procedure,
            "complication_count": turn.complications,
            "complications": complications,
        }

    def _convert_explore(self, turn: turn_schema.Explore) -> turns.ExploreTurn:
        explorer_id = self._require_character_id(turn.explorer) if turn.roll else None
        return turns.ExploreTurn(
            **self._convert_complications(turn, explorer_id),
            is_return=turn.returning,
            minutes_due=turn.minutes_due,
            no_roll_reason=NO_ROLL_REASONS.get(turn.no_roll, "waived"),
            prayer_complication_id=turn.prayer,
            has_boon=turn.boon,
            roll=Roll(turn.roll.faces, turn.roll.total, turn.roll.typed) if turn.roll else None,
            explorer_id=explorer_id,
            tags=turn.tags,
            question_count=turn.questions,
            trade_count=turn.trades,
            is_explorer_choosing=turn.explorer_chooses,
            questions=[
                turns.AskedQuestion(
                    question_id=asked.question, text=asked.text, is_free=asked.free, is_answered=asked.answered
                )
                for asked in turn.asked
            ],
        )

    def _convert_check(self, check: turn_schema.Check) -> turns.GroupCheck:
        result = None
        if check.result:
            dice = [
                turns.PoolDie(self._get_character_id(key), face, rerolled_face)
                for key, face, rerolled_face in check.result.dice
            ]
            result = turns.CheckResult(dice=dice, foe_faces=check.result.foes, is_success=check.result.success)
        return turns.GroupCheck(
            purpose=check.purpose,
            skill=check.skill,
            leader_id=self._require_character_id(check.leader),
            pool={self._require_character_id(key): points for key, points in check.pool.items()},
            extra_dice=check.extra_dice,
            bonus=check.bonus,
            difficulty=check.difficulty,
            danger=check.danger,
            is_scaled=check.scaled,
            foe_count=check.foes,
            result=result,
            paused_turn=self.convert_turn(check.paused),
        )

    def _convert_stage(self, stage: turn_schema.Stage) -> turns.StageTurn:
        turn = turns.StageTurn(purpose="explore", check=self.convert_turn(stage.check), table_face=stage.face)
        if stage.toward:
            turn.purpose, turn.destination_id = "navigate", self.conversion.require_id(DelveLocation, stage.toward)
        elif stage.check and stage.check.purpose == "alert":
            turn.purpose = "broken_rest"
        if finding := stage.finding:
            turn.finding = turns.Finding(
                outcome_id=finding.outcome,
                kind=finding.kind,
                title=finding.title,
                horror=finding.horror,
                skipped_entry_count=finding.passed_over,
                is_described=finding.described,
                result=ENCOUNTER_RESULTS.get(finding.settled),
            )
            if finding.outcome in ("guardian", "reward"):
                turn.purpose = "guardian" if finding.outcome == "guardian" else "reward"
        return turn

    def _convert_camp(self, camp: turn_schema.Camp) -> turns.CampTurn:
        return turns.CampTurn(
            is_night=camp.title == NIGHT_REST_TITLE,
            minutes=camp.minutes,
            danger=camp.danger,
            is_respite=camp.respite,
            phase=camp.phase,
            check=self.convert_turn(camp.check),
            is_hidden=camp.hidden,
            ambush_face=camp.face,
            spent_points_before_meal={self._require_character_id(key): points for key, points in camp.ate.items()},
            activities={
                self._require_character_id(key): next(
                    (activity for suffix, activity in ACTIVITY_SUFFIXES.items() if text.endswith(suffix)), "item"
                )
                for key, text in camp.activities.items()
            },
            is_recovery_deferred=camp.held_open,
        )
