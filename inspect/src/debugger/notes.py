# Finds the summary template of a type.

import re
from collections import namedtuple
from urllib.parse import unquote

# `module` is where the type was declared, leaving out functions. `scope` has them too.
Note = namedtuple("Note", "module scope template")

PLACEHOLDER = re.compile(r"\{\{|\}\}|\{([^{}]*)\}")
CLOSURE = re.compile("closure|async")


def segments(path):
    """Splits a Rust path, and drops everything in angle brackets."""
    depth, kept = 0, []
    for character in path.replace("->", "").replace("r#", ""):
        depth += character == "<"
        if depth == 0:
            kept.append(character)
        depth -= character == ">"
    return "".join(kept).split("::")


def named(scope):
    """Keeps what symbols and debug information agree on: the names, and where there are closures."""
    parts = (part if part.isidentifier() else "{closure}" * bool(CLOSURE.search(part)) for part in scope)
    return [part for part in parts if part not in ("", "_")]


def scope_of_symbol(symbol):
    path, found, _ = symbol.partition("::__LINKAGE_NOTE")
    # Some demanglers leave each crate's hash in brackets.
    return named(segments(re.sub(r"\[[0-9a-f]+\]", "", path))) if found else None


def declares(note, scope):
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

    def __init__(self):
        self.notes_by_name = {}

    def add_section(self, contents, symbol_at):
        """`symbol_at(offset)` names the static that holds a note, which tells what function it is in."""
        for note in re.finditer(rb"[^\0]+", contents):
            words = note.group().decode("utf-8", "replace").split(" ")
            if len(words) < 4 or words[:2] != [NOTE_PREFIX, "summary"]:
                continue
            *module, name = segments(words[2])
            if module:
                scope = scope_of_symbol(symbol_at(note.start())) or module
                self.notes_by_name.setdefault(name, []).append(Note(module, scope, unquote(words[3])))

    def find(self, type_name, field_names):
        """The type's template. No summary is better than another type's, so doubt gives None."""
        *scope, name = segments(type_name)
        if not scope:
            return None
        templates = {
            note.template
            for note in self.notes_by_name.get(name, ())
            if declares(note, scope)
            and all(field in field_names for field in PLACEHOLDER.findall(note.template) if field)
        }
        return templates.pop() if len(templates) == 1 else None


def field_name(name):
    """Debug information calls a tuple's fields `__0`, `__1` and so on."""
    return name[2:] if re.fullmatch(r"__[0-9]+", name) else name
