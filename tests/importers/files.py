"""A small file of each format."""

import json

from campaigns.importers.options import ImportOptions
from campaigns.importers.pipeline import import_file


def parse_input(data, filename="", **options):
    return import_file(data, filename, ImportOptions(**options))


def build_door(x, y, dx, dy, door_type):
    return {"x": x, "y": y, "dir": {"x": dx, "y": dy}, "type": door_type}


def build_watabou(**changes):
    """A hall, a corridor east to a round room, and a vault behind a secret door to the south."""
    doors = [
        build_door(4, 2, 1, 0, 0),
        build_door(2, 2, 1, 0, 1),
        build_door(0, 0, 0, 1, 3),
        build_door(0, 4, 0, 1, 6),
        build_door(8, 2, 1, 0, 8),
    ]
    rects = [
        {"x": 5, "y": 1, "w": 3, "h": 3, "rotunda": True},
        {"x": -1, "y": 1, "w": 3, "h": 3},
        {"x": 3, "y": 2, "w": 1, "h": 1},
        {"x": -1, "y": 5, "w": 3, "h": 2},
        *({"x": door["x"], "y": door["y"], "w": 1, "h": 1} for door in doors),
    ]
    notes = [
        {"text": "A ring hidden under a flagstone.", "ref": "2", "pos": {"x": -0.5, "y": 5.5}},
        {"text": "A goblin, sleeping by the wall.", "ref": "1", "pos": {"x": 6.5, "y": 2.5}},
    ]
    return {"title": "Owl Barrow", "story": "Long shut.", "rects": rects, "doors": doors, "notes": notes} | changes


BITS = {"room": 2, "corridor": 4, "door": 131072, "secret": 1048576, "label": 4278190080}


def build_donjon(plan=("rrr.....rrr", "rrrdcccdrrr", "rrr..c..rrr", ".....c...d.", "........rrr"), pad=0, **changes):
    bits = {"r": 2 | BITS["label"], "c": 4, "d": 4 | BITS["door"], ".": 0}
    rows = ["." * len(plan[0])] * pad + list(plan) + ["." * len(plan[0])] * pad
    secret_door = {
        "row": 3,
        "col": 9,
        "type": "secret",
        "desc": "Secret Locked Stone Door",
        "secret": "Behind a rug",
    }
    trapped_door = {
        "row": 1,
        "col": 3,
        "type": "trapped",
        "desc": "Trapped and Locked Iron Door (60 hp)",
        "trap": "Darts:\n   1d4",
    }
    detail = {"monster": ["2 x Ghoul", "--", "Treasure: 9 cp"], "room_features": "A dry well"}
    rooms = [
        None,
        {
            "id": "1",
            "north": 0,
            "south": 2,
            "west": 0,
            "east": 2,
            "doors": {"east": [trapped_door]},
            "contents": {"detail": detail},
        },
        {
            "id": 2,
            "north": 0,
            "south": 2,
            "west": 8,
            "east": 10,
            "shape": "circle",
            "doors": {"west": [{"row": 1, "col": 7, "type": "arch"}], "south": [secret_door | {"out_id": 3}]},
        },
        {"id": "3", "north": 4, "south": 4, "west": 8, "east": 10, "doors": {"north": [secret_door | {"out_id": 2}]}},
    ]
    return {
        "cell_bit": BITS,
        "cells": [[bits[mark] for mark in "." * pad + row + "." * pad] for row in rows],
        "rooms": rooms,
        "settings": {"name": "Ghoul Wells", "n_rows": len(plan)},
        "details": {"illumination": "Dark", "special": None},
        "stairs": [{"row": 3, "col": 5, "key": "up"}],
        "corridor_features": {"a": {"detail": "Net: DC 10 to find, DC 10 to disable", "marks": [{"row": 1, "col": 5}]}},
        "wandering_monsters": {str(roll): f"{roll} bats" for roll in range(1, 7)},
    } | changes


def build_foundry(*results, **changes):
    rows = results or (
        {"range": [1, 3], "text": "Rain"},
        {"range": [4, 6], "name": "Fog", "description": "<p>Thick</p>"},
    )
    return {"name": "Weather", "formula": "d6", "results": list(rows)} | changes


ROOM_KEY = """# Moth House

A shut-up silk farm.

## Wandering monsters (d4)

1-3. 1d6 moths
4. The keeper, going to room 2

## 1. Porch

> Dust lies thick.

Exits: north to 2, a secret hatch down to 4a, east to 3.

## 2) Loom room

**Trap:** A falling beam.

The shelf holds:

1. A shuttle
2. The key to room 4a

#### 3 Ghouls

They wait under the loom.

### Room 3-4: Sheds

Lit by lamps. A door opens on to 2 sleeping dogs.

### 4a. Cellar

A purse is hidden in the wall. There are no traps.
"""

TEXT_MAPPER = """# a comment
0101 dark-green fir-forest "Owl Wood" 20
0102 light-grey forest-hill tower
0201 crystal-flats “Glitter”
0202 water swamp name="Sink"
0301 soil
0101-0301-0400 trail "Old Way" 30%
trail path attributes stroke="red"
include https://example.invalid/icons.txt
"""

HEX_KEY = """The Downs

0101 Owl Wood (forest): Old oaks. The owls are owed
1200 silver pieces by the miller.
Hex 0102 - Tarn. Deep and cold.
0101 Barrow: A second site.
0201, 0202 The Flats (crystal): Glare.
"""

HEX_SHEET = "Hex,Terrain,Name,Notes,Owner\n0101,Woods,Owl Wood,Old oaks,Nobody\n102,Crystal,,,\n"
TABLE_SHEET = 'd6,Weather\n1-3,"Rain, then sleet"\n4-5,Fog\n6,Sun\n'
TABLE_LIST = "d6 Weather\n1-3 Rain, then sleet\n4-5 Fog\n6 Sun\n"
TABLE_MARKDOWN = "## Weather\n\n| d6 | Result |\n|:-:|---|\n| 1-3 | *Rain*, then sleet |\n| 4-5 | Fog |\n| 6 | Sun |\n"
PARTY = """Name,Player,Class,Level,FORT,REF,WILL,Skills,Sees in the dark,Rations
Oda,Sam,Ranger,2,7,5,3,"Survival, Lore",no,4
Pell,,Rogue,,3/4,7,4,Stealth,yes,
"""

TEXTS_BY_FORMAT = {
    "One Page Dungeon": json.dumps(build_watabou(), indent=1),
    "donjon": json.dumps(build_donjon()),
    "Foundry table": json.dumps(build_foundry(), indent=1),
    "room key": ROOM_KEY,
    "Text Mapper": TEXT_MAPPER,
    "hex key": HEX_KEY,
    "hex sheet": HEX_SHEET,
    "table sheet": TABLE_SHEET,
    "table text": TABLE_LIST + "\n" + TABLE_MARKDOWN,
    "party sheet": PARTY,
}
