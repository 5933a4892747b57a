# What is particular to gdb.

from __future__ import annotations

import functools
import re
from typing import Iterator

import gdb
import gdb.printing

from .constants import NOTE_SECTIONS
from .notes import Templates, field_name
from .render import escaped, summary

OBJECT_LINE = re.compile(r"(?:Exec|Object) file: `(.*)', file type ")
SECTION_LINE = re.compile(r" *\[\d+\] +(0x\w+)->(0x\w+) at (0x\w+): (\S+) ")


def read_section(path: str, start: int, size: int, file_offset: int) -> bytes:
    try:
        with open(path, "rb") as file:
            file.seek(file_offset)
            return file.read(size)
    except OSError:
        pass
    # The file is on a remote target, or gone.
    try:
        return bytes(gdb.selected_inferior().read_memory(start, size))
    except gdb.error:
        return b""


def symbol_at(start: int, offset: int) -> str:
    return gdb.execute(f"info symbol {start + offset:#x}", to_string=True)


@functools.lru_cache(maxsize=None)
def templates_of(progspace: gdb.Progspace) -> Templates:
    """gdb's Python has no access to sections, so this reads its listing of them."""
    templates, path = Templates(), ""
    command = "maintenance info sections -all-objects " + " ".join(NOTE_SECTIONS)
    for line in gdb.execute(command, to_string=True).splitlines():
        heading, section = OBJECT_LINE.match(line), SECTION_LINE.match(line)
        if heading:
            path = heading.group(1)
        elif section and section.group(4) in NOTE_SECTIONS and "HAS_CONTENTS" in line:
            start, end, file_offset = (int(number, 16) for number in section.groups()[:3])
            contents = read_section(path, start, end - start, file_offset)
            templates.add_section(contents, functools.partial(symbol_at, start))
    return templates


class Value:
    errors: tuple[type[Exception], ...] = (gdb.error, ValueError, OverflowError, LookupError)
    KINDS = {
        gdb.TYPE_CODE_INT: "integer",
        gdb.TYPE_CODE_BOOL: "bool",
        gdb.TYPE_CODE_CHAR: "char",
        gdb.TYPE_CODE_FLT: "float",
        gdb.TYPE_CODE_ARRAY: "array",
        gdb.TYPE_CODE_ENUM: "tag",
    }

    def __init__(self, value: gdb.Value) -> None:
        self.value = value
        self.type = value.type.strip_typedefs()

    def kind(self) -> str:
        if self.value.is_optimized_out and self.type.code != gdb.TYPE_CODE_STRUCT:
            return "other"
        if self.type.code == gdb.TYPE_CODE_STRUCT:
            return "struct" if self.variant_field() is None else "enum"
        if self.type.code == gdb.TYPE_CODE_PTR:
            return "pointer"
        return self.KINDS.get(self.type.code, "other")

    def type_name(self) -> str:
        return self.type.name or ""

    def size(self) -> int:
        return self.type.sizeof

    def field_names(self) -> list[str]:
        return [field_name(field.name) for field in self.type.fields() if field.name]

    def fields(self) -> list[tuple[str, Value]]:
        fields = (field for field in self.type.fields() if field.name)
        return [(field_name(field.name), Value(self.value[field])) for field in fields]

    def variant_field(self) -> gdb.Field | None:
        """gdb resolves an enum to its tag and its one active variant, whose type lies within the enum's."""
        last = self.type.fields()[-1:]
        is_variant = last and last[0].type.name == f"{self.type.name}::{last[0].name}"
        return last[0] if is_variant else None

    def variant(self) -> Value:
        return Value(self.value[self.variant_field()])

    def template(self) -> str | None:
        return templates_of(gdb.current_progspace()).find(self.type_name(), self.field_names())

    def integer(self) -> int:
        # Before version 14, gdb converts at most 64 bits.
        return int(self.value) if self.size() <= 8 else int(self.native(), 0)

    def real(self) -> float:
        return float(self.value)

    def length(self) -> int:
        low, high = self.type.range()
        return high - low + 1

    def points_to_struct(self) -> bool:
        return self.type.target().code == gdb.TYPE_CODE_STRUCT

    def item(self, index: int) -> Value:
        return Value(self.value[index])

    def read(self, size: int) -> bytes:
        return bytes(gdb.selected_inferior().read_memory(int(self.value), size))

    def native(self) -> str:
        return self.value.format_string(raw=True)


class SummaryPrinter:
    def __init__(self, value: Value, template: str) -> None:
        self._value, self._template = value, template

    def to_string(self) -> str:
        text = escaped(summary(self._value, self._template))
        charset = gdb.target_charset()
        return text.encode(charset, "backslashreplace").decode(charset)

    def children(self) -> Iterator[tuple[str, gdb.Value]]:
        return ((name, field.value) for name, field in self._value.fields())


class SummaryLookup:
    name = "linkage"
    enabled = True

    def __call__(self, raw: gdb.Value) -> SummaryPrinter | None:
        value = Value(raw)
        template = value.template() if value.type.code == gdb.TYPE_CODE_STRUCT else None
        return None if template is None else SummaryPrinter(value, template)


def install() -> None:
    gdb.printing.register_pretty_printer(None, SummaryLookup(), replace=True)
    for event in (gdb.events.new_objfile, gdb.events.clear_objfiles):
        event.connect(lambda _: templates_of.cache_clear())


install()
