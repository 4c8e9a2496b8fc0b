"""Writes YAML as a person would: short things on one line, long text as a block."""

import re
from typing import Any

import yaml

from runtime.language.data import Json
from runtime.language.yaml_builder import CORE_SCALARS, NO_BREAK_SPACE, TAG

INLINE_WIDTH = 80
_OTHER_LINE_BREAKS = re.compile("[\x85\u2028\u2029]")
# A tab at the very start would be taken for indentation.
_FITS_A_BLOCK = re.compile("(?!\t)[\t\n -~\xa0-\ud7ff\ue000-\ufefe\uff00-\ufffd\U00010000-\U0010fffe]*")


class _Dumper(yaml.SafeDumper):
    """Keeps the YAML 1.1 resolvers too, so text such as `no` is quoted for the sake of older readers."""

    def ignore_aliases(self, data: Any) -> bool:
        return True

    def increase_indent(self, flow: bool = False, indentless: bool = False) -> None:
        super().increase_indent(flow, indentless=False)

    def choose_scalar_style(self) -> str:
        style: str = super().choose_scalar_style()
        event: Any = self.event
        # PyYAML gives up on a block for one tab or trailing space, which would put a whole program on one line.
        if event.style == "|" and not self.flow_level and not self.simple_key_context:
            return "|" if _FITS_A_BLOCK.fullmatch(event.value) else style
        return '"' if style == "'" and "'" in event.value and "\\" not in event.value else style


def _room_after(value: Json, room: int) -> int:
    """Negative if the value does not fit on a line."""
    if isinstance(value, dict | list):
        for part in [*value, *value.values()] if isinstance(value, dict) else value:
            if (room := _room_after(part, room - 2)) < 0:
                break
        return room
    return -1 if "\n" in str(value) else room - len(str(value))


def _text(dumper: _Dumper, text: str) -> yaml.Node:
    style = '"' if _OTHER_LINE_BREAKS.search(text) else "|" if "\n" in text else None
    return dumper.represent_scalar(TAG + "str", text, style or ('"' if NO_BREAK_SPACE.search(text) else None))


def _collection(dumper: _Dumper, value: Json) -> yaml.Node:
    inline = _room_after(value, INLINE_WIDTH) >= 0
    if isinstance(value, dict):
        return dumper.represent_mapping(TAG + "map", value, inline)
    return dumper.represent_sequence(TAG + "seq", value, inline and not any(isinstance(item, dict) for item in value))


_Dumper.add_representer(str, _text)
_Dumper.add_representer(dict, _collection)
_Dumper.add_representer(list, _collection)
for _kind, _pattern in CORE_SCALARS.items():
    _Dumper.add_implicit_resolver(TAG + _kind, re.compile(rf"(?:{_pattern})\Z"), None)


def dump_yaml(data: Json) -> str:
    root = _Dumper(None, sort_keys=False).represent_data(data)  # type: ignore[arg-type]
    if isinstance(root, yaml.CollectionNode):
        root.flow_style = False
    text: str = yaml.serialize(root, Dumper=_Dumper, allow_unicode=True, width=1_000_000)
    return text
