from importlib import import_module
from pkgutil import iter_modules

from campaigns.models.accounts import Attempt, Invitation, User
from campaigns.models.base import PrepRowModel, RowModel
from campaigns.models.campaign import Campaign
from campaigns.models.delves import DelveLayer, DelveLocation
from campaigns.models.dungeons import Exit, Level, Room
from campaigns.models.journal import JournalRecord
from campaigns.models.log import Disclosure, GameSession, LogEntry
from campaigns.models.party import Character, Party
from campaigns.models.regions import Hex, Position
from campaigns.models.sites import Area, RandomTable, Site, Thread, Visit

# Django registers a model when its module is imported.
for module in iter_modules(__path__):
    import_module(f"{__name__}.{module.name}")

__all__ = [
    "Area",
    "Attempt",
    "Campaign",
    "Character",
    "DelveLayer",
    "DelveLocation",
    "Disclosure",
    "Exit",
    "GameSession",
    "Hex",
    "Invitation",
    "JournalRecord",
    "Level",
    "LogEntry",
    "Party",
    "Position",
    "PrepRowModel",
    "RandomTable",
    "Room",
    "RowModel",
    "Site",
    "Thread",
    "User",
    "Visit",
]
