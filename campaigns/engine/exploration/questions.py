"""The players' questions, and the GM's answers."""

from campaigns.engine.context import GameContext
from campaigns.engine.errors import RuleViolation
from campaigns.engine.events.exploration import AnswerGiven, FollowUpGiven
from campaigns.engine.exploration.explore import get_tag_effects, require_rolled_turn
from campaigns.engine.hexcrawl.mapping import find_bearings
from campaigns.engine.hexcrawl.shelter import find_prepared_shelter
from campaigns.engine.limits import Name, Text
from campaigns.engine.offers import Offer, require_offer
from campaigns.engine.registry import action
from campaigns.engine.turns import AskedQuestion, ExploreTurn


class QuestionOffer(Offer, frozen=True):
    is_free: bool = False


def get_question_offers(context: GameContext, turn: ExploreTurn) -> list[QuestionOffer]:
    effects = get_tag_effects(context, turn.tags, turn.procedure_id).values()
    free_ids = [effect.free_question for effect in effects if effect.free_question]
    asked_ids = {question.question_id for question in turn.questions}
    offers = []
    for question_id in dict.fromkeys([*context.ruleset.procedures[turn.procedure_id].questions, *free_ids]):
        reason = ""
        if question_id in asked_ids:
            reason = "Already asked in this roll."
        elif question_id not in free_ids and not turn.remaining_question_count:
            reason = "This roll has no questions left."
        text = context.ruleset.questions[question_id].text
        offers.append(QuestionOffer(question_id, text, reason, is_free=question_id in free_ids))
    return offers


@action("question.ask")
def ask_question(context: GameContext, question_id: str) -> str:
    turn = require_rolled_turn(context)
    offer = require_offer(get_question_offers(context, turn), question_id, "question")
    if any(question.question_id == question_id for question in turn.questions):
        raise RuleViolation(f"{offer.disabled_reason} To say more, add a follow-up.")
    context.require_override(offer.disabled_reason, "Ask anyway")
    turn.questions.append(AskedQuestion(question_id=offer.id, text=offer.text, is_free=offer.is_free))
    return f"asking “{offer.text}”"


@action("question.answer")
def answer_question(context: GameContext, question_id: str, text: Text = "", aloud: bool = False) -> str:
    """With `aloud`, `text` goes to the GM's log only."""
    turn = require_rolled_turn(context)
    question = next((question for question in turn.questions if question.question_id == question_id), None)
    if not question or question.is_answered:
        raise RuleViolation("That question is not waiting for an answer.")
    question.is_answered = True
    event = AnswerGiven(
        question_id=question_id, question=question.text, text=text, delivery="aloud" if aloud or not text else "written"
    )
    context.log_public_event(event, turn.explorer_id)
    match context.ruleset.questions[question_id].effect:
        case "bearings":
            find_bearings(context)
        case "shelter":
            find_prepared_shelter(context)
    return f"the answer to “{question.text}”"


@action("question.follow_up")
def give_follow_up(context: GameContext, text: Text, subject: Name = "") -> str:
    """Tell the players what they learn by handling the room. It costs no question."""
    if not text:
        raise RuleViolation("Type what they learn first.")
    context.log_public_event(FollowUpGiven(subject=subject, text=text))
    return "the follow-up"
