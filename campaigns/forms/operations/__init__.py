"""The structural edits of a site's page. Each is a form, posted to `site_operation` under its name here."""

from campaigns.forms.operations import base, delves, dungeons, regions

OPERATIONS: dict[str, type[base.SiteOperation]] = {
    "row.delete": base.DeleteRow,
    "row.restore": base.RestoreRow,
    "room.add": dungeons.AddRoom,
    "room.draw": dungeons.DrawRoom,
    "room.add_below": dungeons.AddRoomBelow,
    "room.duplicate": dungeons.DuplicateRoom,
    "room.transform": dungeons.TransformRoom,
    "exit.draw": dungeons.DrawExit,
    "exit.add": dungeons.AddExit,
    "level.add": dungeons.AddLevel,
    "hex.add": regions.AddHex,
    "hex.paint": regions.PaintHexes,
    "layer.add": delves.AddLayer,
    "location.add": delves.AddLocation,
}
