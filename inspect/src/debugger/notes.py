# Finds the summary template of a type.

from __future__ import annotations

import re
import string
from typing import Callable, NamedTuple
from urllib.parse import unquote

from .constants import NOTE_PREFIX

CLOSURE = re.compile("closure|async")


class Note(NamedTuple):
    module: list[str]
    """Where the type was declared, leaving out functions."""
    scope: list[str]
    """The same with them."""
    template: str


def pieces(template: str) -> list[tuple[str, str | None]]:
    """Each run of text, with the field after it. A template is a format string with nothing but names."""
    return [(text, field) for text, field, _, _ in string.Formatter().parse(template)]


def fits(template: str, field_names: list[str]) -> bool:
    try:
        return all(field is None or field in field_names for _, field in pieces(template))
    except ValueError:
        return False


def segments(path: str) -> list[str]:
    """Splits a Rust path, and drops everything in angle brackets."""
    depth, kept = 0, []
    for character in path.replace("->", "").replace("r#", ""):
        depth += character == "<"
        if depth == 0:
            kept.append(character)
        depth -= character == ">"
    return "".join(kept).split("::")


def named(scope: list[str]) -> list[str]:
    """Keeps what symbols and debug information agree on: the names, and where there are closures."""
    parts = (part if part.isidentifier() else "{closure}" * bool(CLOSURE.search(part)) for part in scope)
    return [part for part in parts if part not in ("", "_")]


def scope_of_symbol(symbol: str) -> list[str] | None:
    path, found, _ = symbol.partition("::__LINKAGE_NOTE")
    # Some demanglers leave each crate's hash in brackets.
    return named(segments(re.sub(r"\[[0-9a-f]+\]", "", path))) if found else None


def declares(note: Note, scope: list[str]) -> bool:
    """Whether `note` was written in `scope`, the path that debug information gives a type."""
    impls = [index for index, part in enumerate(scope) if part.startswith(("{impl#", "impl$"))]
    if not impls:
        return note.scope == named(scope)
    # Debug information numbers an impl block, and a symbol names its type.
    outside, inside = named(scope[: impls[0]]), named(scope[impls[-1] :])
    return (
        outside[: len(note.module)] == note.module
        and outside in (note.module, note.scope[: len(outside)])
        and note.scope[-len(inside) :] == inside
        and note.scope != outside + inside
    )


class Templates:
    """The summary notes of the loaded objects."""

    def __init__(self) -> None:
        self.notes_by_name: dict[str, list[Note]] = {}

    def add_section(self, contents: bytes, symbol_at: Callable[[int], str]) -> None:
        """`symbol_at(offset)` names the static that holds a note, which tells what function it is in."""
        for note in re.finditer(rb"[^\0]+", contents):
            words = note.group().decode("utf-8", "replace").split(" ")
            if len(words) < 4 or words[:2] != [NOTE_PREFIX, "summary"]:
                continue
            *module, name = segments(words[2])
            if module:
                scope = scope_of_symbol(symbol_at(note.start())) or module
                self.notes_by_name.setdefault(name, []).append(Note(module, scope, unquote(words[3])))

    def find(self, type_name: str, field_names: list[str]) -> str | None:
        """The type's template. No summary is better than another type's, so doubt gives None."""
        *scope, name = segments(type_name)
        if not scope:
            return None
        templates = {
            note.template
            for note in self.notes_by_name.get(name, ())
            if declares(note, scope) and fits(note.template, field_names)
        }
        return templates.pop() if len(templates) == 1 else None


def field_name(name: str) -> str:
    """Debug information calls a tuple's fields `__0`, `__1` and so on."""
    return name[2:] if re.fullmatch(r"__[0-9]+", name) else name
