"""Game time, counted in minutes from the midnight that begins day 1."""

from campaigns.engine.formatting import format_count
from campaigns.engine.ruleset.schema import TimeRules

MINUTES_PER_DAY = 24 * 60
START_TIME_MINUTES = 8 * 60
MAX_TIME_MINUTES = 1000 * 365 * MINUTES_PER_DAY


def format_time_of_day(minutes: int) -> str:
    return f"{minutes % MINUTES_PER_DAY // 60:02}:{minutes % 60:02}"


def format_game_time(minutes: int) -> str:
    return f"Day {minutes // MINUTES_PER_DAY + 1}, {format_time_of_day(minutes)}"


def format_duration(minutes: int) -> str:
    return format_count(minutes, "minute") if minutes % 60 else format_count(minutes // 60, "hour")


def is_night(minutes: int, time_rules: TimeRules) -> bool:
    night_length = (time_rules.night_ends - time_rules.night_begins) * 60 % MINUTES_PER_DAY
    return (minutes - time_rules.night_begins * 60) % MINUTES_PER_DAY < night_length


def compute_night_rest_minutes(minutes: int, time_rules: TimeRules) -> int:
    minutes_until_morning = (time_rules.night_ends * 60 - minutes) % MINUTES_PER_DAY
    return max(time_rules.night_rest_hours * 60, minutes_until_morning)
