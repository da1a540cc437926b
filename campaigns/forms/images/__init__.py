"""The edits of the map image page. Each is a form, posted to `map_image_operation` under its name here."""

from campaigns.forms.images import base, regions, rooms

OPERATIONS: dict[str, type[base.ImageOperation]] = {
    "image.turn": base.TurnImage,
    "image.crop": base.CropImage,
    "image.remove": base.RemoveImage,
    "image.remove_player_version": base.RemovePlayerVersion,
    "stroke.add": base.AddStroke,
    "stroke.clear": base.ClearStrokes,
    "room.click": rooms.ClickRoom,
    "room.draw": rooms.DrawRoom,
    "room.move_corner": rooms.MoveCorner,
    "exit.confirm": rooms.ConfirmExits,
    "exit.mark_secret": rooms.MarkSecretDoor,
    "grid.align": regions.AlignGrid,
    "grid.paint": regions.PaintGroups,
}
