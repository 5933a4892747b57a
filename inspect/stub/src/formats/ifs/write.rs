//! Writes IFS text, laid out as llvm-ifs lays it out.

use std::fmt::Write;

use super::scalar::{self, Context};
use crate::{Dialect, Interface, Symbol, Target, Value, VersionDefinition};

impl Interface<'_> {
    /// The interface as IFS text.
    ///
    /// Here `dialect` only decides the quoting. The keys follow from the dialect that it was read in.
    pub fn to_ifs(&self, dialect: Dialect) -> String {
        let mut text = Text {
            out: String::from("--- !ifs-v1\nIfsVersion:      3.0\n"),
            dialect,
        };
        if let Some(soname) = &self.soname {
            text.key("SoName");
            text.line(soname);
        }
        text.target(&self.target);
        text.list("NeededLibs", &self.needed, |text, name| text.line(name));
        text.list("VersionDefinitions", &self.versions, Text::version);
        text.list("Symbols", &self.symbols, Text::symbol);
        if self.symbols.is_empty() {
            text.key("Symbols");
            text.out += "[]\n";
        }
        text.out + "...\n"
    }
}

struct Text {
    out: String,
    dialect: Dialect,
}

impl Text {
    /// Starts a line whose value begins in column 18.
    fn key(&mut self, key: &str) {
        self.out += &format!("{:17}", format!("{key}:"));
    }

    fn line(&mut self, text: &str) {
        scalar::push(&mut self.out, text, Context::Block, self.dialect);
        self.out.push('\n');
    }

    fn inline(&mut self, text: &str) {
        scalar::push(&mut self.out, text, Context::Flow, self.dialect);
    }

    fn list<T>(&mut self, key: &str, items: &[T], write_item: impl Fn(&mut Self, &T)) {
        if !items.is_empty() {
            self.out.extend([key, ":\n"]);
        }
        for item in items {
            self.out += "  - ";
            write_item(self, item);
        }
    }

    fn mapping<'v>(&mut self, entries: impl Iterator<Item = (&'static str, Value<'v>)>) {
        let mut separator = "{ ";
        for (key, value) in entries {
            self.out.extend([separator, key, ": "]);
            separator = ", ";
            match value {
                Value::Text(text) => self.inline(text),
                // Writing to a `String` cannot fail.
                Value::Number(_) | Value::Flag(_) => _ = write!(self.out, "{value}"),
            }
        }
        self.out += " }\n";
    }

    fn target(&mut self, target: &Target) {
        let arch = target.arch.map(|arch| arch.to_string());
        let endianness = target.endianness.map(|order| order.to_string());
        let bit_width = target.bit_width.map(|width| Value::Number(width as u64));
        if let Some(triple) = &target.triple {
            self.key("Target");
            self.line(triple);
        } else if arch.is_some() || endianness.is_some() || bit_width.is_some() {
            let format = target.object_format.as_deref();
            let fields = [
                ("ObjectFormat", format.map(Value::Text)),
                ("Arch", arch.as_deref().map(Value::Text)),
                ("Endianness", endianness.as_deref().map(Value::Text)),
                ("BitWidth", bit_width),
            ];
            self.key("Target");
            self.mapping(fields.into_iter().filter_map(|it| Some((it.0, it.1?))));
        }
        for (key, value) in target.abi_fields() {
            if let Some(value) = value {
                self.key(key);
                self.out.extend([&value, "\n"]);
            }
        }
    }

    fn version(&mut self, version: &VersionDefinition) {
        self.out += "{ Name: ";
        self.inline(&version.name);
        for (index, parent) in version.parents.iter().enumerate() {
            self.out += if index == 0 { ", Parents: [ " } else { ", " };
            self.inline(parent);
        }
        if !version.parents.is_empty() {
            self.out += " ]";
        }
        self.out += " }\n";
    }

    fn symbol(&mut self, symbol: &Symbol) {
        self.mapping(symbol.properties());
    }
}
