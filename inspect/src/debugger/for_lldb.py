# What is particular to lldb.

from __future__ import annotations

import functools
from typing import Callable, TypeVar

import lldb

from .constants import NOTE_SECTIONS
from .notes import Templates, field_name
from .render import escaped, summary

Result = TypeVar("Result")


class Session:
    """lldb names the debugger only once, and a recogniser is given nothing but a type."""

    debugger: lldb.SBDebugger
    modules: list[tuple[str, str]] = []
    templates = Templates()


def checked(read: Callable[[lldb.SBError], Result | None]) -> Result:
    error = lldb.SBError()
    result = read(error)
    if error.Fail() or result is None:
        raise ValueError(error.GetCString())
    return result


def add_notes(templates: Templates, module: lldb.SBModule) -> None:
    for section in filter(None, map(module.FindSection, NOTE_SECTIONS)):
        data = section.GetSectionData()
        contents = data.ReadRawData(lldb.SBError(), 0, data.GetByteSize()) if data.GetByteSize() else b""
        templates.add_section(contents or b"", functools.partial(symbol_at, section))


def symbol_at(section: lldb.SBSection, offset: int) -> str:
    """lldb takes Rust's legacy symbols for C++, and leaves their punctuation encoded."""
    symbol: str = lldb.SBAddress(section, offset).GetSymbol().GetName() or ""
    for code, character in (("$LT$", "<"), ("$GT$", ">")):
        symbol = symbol.replace(code, character)
    return symbol


def templates_of(target: lldb.SBTarget) -> Templates:
    modules = [(module.GetUUIDString(), str(module.GetFileSpec())) for module in target.module_iter()]
    if modules != Session.modules:
        Session.modules, Session.templates = modules, Templates()
        for module in target.module_iter():
            add_notes(Session.templates, module)
    return Session.templates


def template_of(target: lldb.SBTarget, value_type: lldb.SBType) -> str | None:
    names = [field_name(field.GetName() or "") for field in value_type.get_fields_array()]
    return templates_of(target).find(value_type.GetUnqualifiedType().GetName() or "", names)


class Value:
    errors: tuple[type[Exception], ...] = (ValueError, OverflowError, LookupError)

    def __init__(self, value: lldb.SBValue) -> None:
        self.value = value.GetNonSyntheticValue()
        self.type = self.value.GetType().GetCanonicalType()

    def kind(self) -> str:
        if self.value.GetError().Fail():
            raise ValueError(self.value.GetError().GetCString())
        basic, flags = self.type.GetBasicType(), self.type.GetTypeFlags()
        if basic == lldb.eBasicTypeBool:
            return "bool"
        if basic == lldb.eBasicTypeChar32:
            return "char"
        if self.type.GetTypeClass() == lldb.eTypeClassEnumeration:
            return "tag"
        if self.type.IsArrayType():
            return "array"
        if self.type.IsPointerType():
            return "pointer"
        if flags & lldb.eTypeIsInteger:
            return "integer"
        if flags & lldb.eTypeIsFloat:
            return "float"
        if self.type.GetTypeClass() == lldb.eTypeClassStruct:
            return "enum" if self.value.GetChildMemberWithName("$variants$") else "struct"
        return "other"

    def type_name(self) -> str:
        return self.type.GetUnqualifiedType().GetName() or ""

    def size(self) -> int:
        return self.type.GetByteSize()

    def fields(self) -> list[tuple[str, Value]]:
        return [(field_name(child.GetName() or ""), Value(child)) for child in self.value]

    def variant(self) -> Value:
        """Each variant is named for its tag's low 32 bits. The one with no tag stands for all other values."""
        variants = dict(Value(self.value.GetChildMemberWithName("$variants$")).fields())
        tags = (dict(variant.fields()).get("$discr$") for variant in variants.values())
        tag = next((tag.value.GetValueAsUnsigned() for tag in tags if tag), None)
        names = [] if tag is None else [f"$variant${tag}", f"$variant${tag & 0xFFFFFFFF}"]
        name = next((name for name in names if name in variants), "$variant$")
        return dict(variants[name].fields())["value"]

    def template(self) -> str | None:
        return template_of(self.value.GetTarget(), self.type)

    def integer(self) -> int:
        data = self.value.GetData()
        contents = checked(lambda error: data.ReadRawData(error, 0, self.size()))
        is_signed = bool(self.type.GetTypeFlags() & lldb.eTypeIsSigned)
        is_big = data.GetByteOrder() == lldb.eByteOrderBig
        return int.from_bytes(contents, "big" if is_big else "little", signed=is_signed)

    def real(self) -> float:
        data = self.value.GetData()
        return checked(lambda error: (data.GetFloat if self.size() == 4 else data.GetDouble)(error, 0))

    def length(self) -> int:
        return self.value.GetNumChildren()

    def points_to_struct(self) -> bool:
        return self.type.GetPointeeType().GetTypeClass() == lldb.eTypeClassStruct

    def item(self, index: int) -> Value:
        if self.type.IsArrayType():
            return Value(self.value.GetChildAtIndex(index))
        item_type = self.type.GetPointeeType()
        address = self.integer() + index * item_type.GetByteSize()
        return Value(self.value.CreateValueFromAddress("item", address, item_type))

    def read(self, size: int) -> bytes:
        target = self.value.GetTarget()
        address = target.ResolveLoadAddress(self.integer())
        return checked(lambda error: target.ReadMemory(address, size, error))

    def native(self) -> str:
        return self.value.GetValue() or "..."


def has_summary(value_type: lldb.SBType, _: object) -> bool:
    is_struct = value_type.GetTypeClass() == lldb.eTypeClassStruct
    return is_struct and template_of(Session.debugger.GetSelectedTarget(), value_type) is not None


def summarise(raw: lldb.SBValue, _: object) -> str:
    value = Value(raw)
    template = value.template()
    return "" if template is None else escaped(summary(value, template))


def __lldb_init_module(debugger: lldb.SBDebugger, _: object) -> None:
    Session.debugger = debugger
    debugger.HandleCommand(
        "type summary add --category linkage --expand --skip-pointers"
        f" --python-function {__name__}.summarise --recognizer-function {__name__}.has_summary"
    )
    debugger.HandleCommand("type category enable linkage")
