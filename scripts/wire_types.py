"""Prints the JSON Schema of what the page sends and receives.

`npm run check` turns it into the TypeScript namespace `Wire`, in .tools/wire.d.ts.
"""

import json
from typing import Any

import msgspec

from gamenight_protocol import commands, messages, records, screens
from gamenight_protocol.scenes import scene

UNIONS = {
    "Message": messages.AnyMessage,
    "Command": commands.AnyCommand,
    "MainScreen": screens.MainScreen,
    "Sheet": screens.Sheet,
    "Direction": scene.Direction,
    "Leaf": scene.Leaf,
    "Node": scene.Leaf | scene.Group,
}
NARROWER_TYPES = {
    ("GameInfo", "cover"): "Leaf | null",
    ("Offer", "command"): "Command",
    ("Scene", "news"): "News[]",
    ("Screens", "main"): "Partial<MainScreen>",
    ("Screens", "sheet"): "Partial<Sheet> | null",
    ("State", "banner"): "Banner",
    ("State", "scene"): "Scene",
}
"""What these fields hold on a connection that has asked for screens."""
STRUCTS = vars(commands) | vars(records) | vars(screens) | vars(scene) | vars(messages)


def schema() -> dict[str, Any]:
    types = [*UNIONS.values(), scene.Scene]
    unions, definitions = msgspec.json.schema_components(types, ref_template="#/$defs/{name}")
    for name, definition in definitions.items():
        _describe_as_sent(name, definition)
    for (name, field), narrower in NARROWER_TYPES.items():
        definitions[name]["properties"][field] = {"tsType": narrower}
    definitions |= dict(zip(UNIONS, unions, strict=False))
    everything = [{"$ref": f"#/$defs/{name}"} for name in definitions]
    return {"title": "Anything", "anyOf": everything, "$defs": definitions}


def _describe_as_sent(name: str, definition: dict[str, Any]) -> None:
    """Say what is written. The schema from msgspec says what can be read, which is more."""
    fields = definition["properties"]
    omits_defaults = STRUCTS[name].__struct_config__.omit_defaults
    if not omits_defaults:
        definition["required"] = list(fields)
    for field in fields.values():
        default = field.pop("default", msgspec.UNSET)
        if omits_defaults and default is None and "anyOf" in field:
            field["anyOf"].remove({"type": "null"})
        if not field:
            field["tsType"] = "unknown"


if __name__ == "__main__":
    print(json.dumps(schema()))
