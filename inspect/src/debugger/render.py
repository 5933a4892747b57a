# Fills in a template. It only reads memory, through the debugger's `Value`.

from __future__ import annotations

import struct
import unicodedata
from typing import Callable, Iterable, Protocol, Sequence

from .notes import pieces, segments

# A value may be uninitialised or cyclic, so every walk is bounded.
MAX_DEPTH = 4
MAX_ITEMS = 8
MAX_TEXT = 200

ESCAPES = {"\n": r"\n", "\r": r"\r", "\t": r"\t"}
REORDERING = "\u061c\u200e\u200f\u2028\u2029\u202a\u202b\u202c\u202d\u202e\u2066\u2067\u2068\u2069"


class Readable(Protocol):
    """What each debugger's `Value` offers. Any method may raise one of `errors`."""

    errors: tuple[type[Exception], ...]

    def kind(self) -> str: ...
    def type_name(self) -> str: ...
    def size(self) -> int: ...
    def fields(self) -> Sequence[tuple[str, Readable]]: ...
    def variant(self) -> Readable: ...
    def template(self) -> str | None: ...
    def integer(self) -> int: ...
    def real(self) -> float: ...
    def length(self) -> int: ...
    def points_to_struct(self) -> bool: ...
    def item(self, index: int) -> Readable: ...
    def read(self, size: int) -> bytes: ...
    def native(self) -> str: ...


def escaped(text: str) -> str:
    """Keeps text on one line, and from acting on a terminal."""
    return "".join(
        ESCAPES.get(character, f"\\u{{{ord(character):x}}}")
        if unicodedata.category(character) in ("Cc", "Cs") or character in REORDERING
        else character
        for character in text
    )


def summary(value: Readable, template: str, depth: int = 0) -> str:
    fields = dict(value.fields())
    return "".join(text + (show(fields[name], depth + 1, bare=True) if name else "") for text, name in pieces(template))


def show(value: Readable, depth: int, bare: bool = False) -> str:
    """Text is `bare` directly in a template, and quoted inside another value."""
    if depth > MAX_DEPTH:
        return "..."
    try:
        return SHOW_KIND[value.kind()](value, depth, bare)
    except value.errors:
        return "<unreadable>"


def show_text(text: str, bare: bool, quote: str = '"') -> str:
    return text if bare else quote + text.replace("\\", "\\\\").replace(quote, "\\" + quote) + quote


def show_list(items: Iterable[str], count: int) -> str:
    return ", ".join(list(items) + ["..."] * (count > MAX_ITEMS))


def show_items(first: Readable, count: int, depth: int) -> str:
    items = (show(first.item(index), depth + 1) for index in range(min(count, MAX_ITEMS)))
    return f"[{show_list(items, count)}]"


def show_float(value: Readable, depth: int, bare: bool) -> str:
    number = value.real()
    if value.size() == 4:
        # The fewest digits that give the same f32.
        for digits in range(1, 10):
            short = float(f"{number:.{digits}g}")
            if abs(short) < 3.4028235e38 and struct.pack("f", short) == struct.pack("f", number):
                return repr(short)
    return repr(number).replace("nan", "NaN")


def show_pointer(value: Readable, depth: int, bare: bool) -> str:
    """Neither debugger tells a reference from a raw pointer, but one to a struct is nearly always the former."""
    address = value.integer()
    return show(value.item(0), depth + 1, bare) if address and value.points_to_struct() else hex(address)


def show_wide_reference(name: str, start: Readable, length: int, depth: int, bare: bool) -> str:
    if name != "&str" and not name.endswith("::CStr"):
        return show_items(start, length, depth)
    length -= name != "&str"
    text = start.read(min(length, MAX_TEXT)).decode("utf-8", "replace") if length > 0 else ""
    return show_text(text + "..." * (length > MAX_TEXT), bare)


def show_struct(value: Readable, depth: int, bare: bool) -> str:
    name, fields = value.type_name(), value.fields()
    names = [field for field, _ in fields]
    if name.startswith("&") and names == ["data_ptr", "length"]:
        return show_wide_reference(name, fields[0][1], fields[1][1].integer(), depth, bare)
    if name.startswith(("core::sync::atomic::", "core::cell::UnsafeCell<")) and len(fields) == 1:
        if name.endswith(("::AtomicBool", "::Atomic<bool>")):
            return str(show(fields[0][1], depth) != "0").lower()
        return show(fields[0][1], depth, bare)
    template = value.template()
    if template is not None:
        return summary(value, template, depth)

    label = "" if name.startswith("(") else segments(name)[-1]
    if not fields:
        return label or "()"
    shown = [(field, show(part, depth + 1)) for field, part in fields[:MAX_ITEMS]]
    if names[0] == "0":
        return f"{label}({show_list((text for _, text in shown), len(fields))})"
    named = show_list((f"{field}: {text}" for field, text in shown), len(fields))
    return f"{label} {{ {named} }}"


SHOW_KIND: dict[str, Callable[[Readable, int, bool], str]] = {
    "integer": lambda value, depth, bare: str(value.integer()),
    "bool": lambda value, depth, bare: "true" if value.integer() else "false",
    "char": lambda value, depth, bare: show_text(chr(value.integer()), bare, "'"),
    "float": show_float,
    "array": lambda value, depth, bare: show_items(value, value.length(), depth),
    "pointer": show_pointer,
    "tag": lambda value, depth, bare: segments(value.native())[-1],
    "enum": lambda value, depth, bare: show(value.variant(), depth),
    "struct": show_struct,
    "other": lambda value, depth, bare: value.native(),
}
