# What is particular to lldb.

import lldb

UNREADABLE = (ValueError, OverflowError, LookupError)

# lldb names the debugger only once, and a recogniser is given nothing but a type.
session = {"debugger": None, "modules": None, "templates": None}


def checked(read):
    error = lldb.SBError()
    result = read(error)
    if error.Fail() or result is None:
        raise ValueError(error.GetCString())
    return result


def add_notes(templates, module):
    for section in filter(None, map(module.FindSection, NOTE_SECTIONS)):
        data = section.GetSectionData()
        contents = data.ReadRawData(lldb.SBError(), 0, data.GetByteSize()) if data.GetByteSize() else b""
        templates.add_section(
            contents or b"",
            lambda offset: demangled(lldb.SBAddress(section, offset).GetSymbol().GetName() or ""),
        )


def demangled(symbol):
    """lldb takes Rust's legacy symbols for C++, and leaves their punctuation encoded."""
    for code, character in (("$LT$", "<"), ("$GT$", ">")):
        symbol = symbol.replace(code, character)
    return symbol


def templates_of(target):
    modules = [(module.GetUUIDString(), str(module.GetFileSpec())) for module in target.module_iter()]
    if modules != session["modules"]:
        session.update(modules=modules, templates=Templates())
        for module in target.module_iter():
            add_notes(session["templates"], module)
    return session["templates"]


def template_of(target, value_type):
    names = [field_name(field.GetName() or "") for field in value_type.get_fields_array()]
    return templates_of(target).find(value_type.GetUnqualifiedType().GetName() or "", names)


class Value:
    def __init__(self, value):
        self.value = value.GetNonSyntheticValue()
        self.type = self.value.GetType().GetCanonicalType()

    def kind(self):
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

    def type_name(self):
        return self.type.GetUnqualifiedType().GetName() or ""

    def size(self):
        return self.type.GetByteSize()

    def fields(self):
        return [(field_name(child.GetName() or ""), Value(child)) for child in self.value]

    def variant(self):
        """Each variant is named for its tag's low 32 bits. The one with no tag stands for all other values."""
        variants = dict(Value(self.value.GetChildMemberWithName("$variants$")).fields())
        tags = (dict(variant.fields()).get("$discr$") for variant in variants.values())
        tag = next((tag.value.GetValueAsUnsigned() for tag in tags if tag), None)
        names = [] if tag is None else ["$variant$%d" % tag, "$variant$%d" % (tag & 0xFFFFFFFF)]
        name = next((name for name in names if name in variants), "$variant$")
        return dict(variants[name].fields())["value"]

    def template(self):
        return template_of(self.value.GetTarget(), self.type)

    def integer(self):
        data = self.value.GetData()
        contents = checked(lambda error: data.ReadRawData(error, 0, self.size()))
        order = "big" if data.GetByteOrder() == lldb.eByteOrderBig else "little"
        return int.from_bytes(contents, order, signed=bool(self.type.GetTypeFlags() & lldb.eTypeIsSigned))

    def real(self):
        data = self.value.GetData()
        return checked(lambda error: (data.GetFloat if self.size() == 4 else data.GetDouble)(error, 0))

    def length(self):
        return self.value.GetNumChildren()

    def points_to_struct(self):
        return self.type.GetPointeeType().GetTypeClass() == lldb.eTypeClassStruct

    def item(self, index):
        if self.type.IsArrayType():
            return Value(self.value.GetChildAtIndex(index))
        item_type = self.type.GetPointeeType()
        address = self.integer() + index * item_type.GetByteSize()
        return Value(self.value.CreateValueFromAddress("item", address, item_type))

    def read(self, size):
        target = self.value.GetTarget()
        address = target.ResolveLoadAddress(self.integer())
        return checked(lambda error: target.ReadMemory(address, size, error))

    def native(self):
        return self.value.GetValue() or "..."


def has_summary(value_type, _):
    is_struct = value_type.GetTypeClass() == lldb.eTypeClassStruct
    return is_struct and template_of(session["debugger"].GetSelectedTarget(), value_type) is not None


def summarise(raw, _):
    value = Value(raw)
    template = value.template()
    return "" if template is None else escaped(summary(value, template))


def __lldb_init_module(debugger, _):
    session["debugger"] = debugger
    debugger.HandleCommand(
        "type summary add --category linkage --expand --skip-pointers"
        " --python-function {0}.summarise --recognizer-function {0}.has_summary".format(__name__)
    )
    debugger.HandleCommand("type category enable linkage")
