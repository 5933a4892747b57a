//! Apple's text stubs, in version 3 of the format.

use super::ifs::scalar::{self, Context};
use crate::error::fail;
use crate::target::AppleTarget;
use crate::{Dialect, Error, Interface, Symbol, SymbolType, Warning};

/// A list goes on in a new line once it has passed this column.
const WRAP_COLUMN: usize = 80;

impl Interface<'_> {
    /// The interface as a TBD file. Names are written as they are, so C names need their leading underscore.
    ///
    /// [`Dialect::Llvm`] leaves the install name empty and exports undefined symbols, as llvm-ifs does.
    ///
    /// # Errors
    ///
    /// If the target is not an Apple triple.
    pub fn to_tbd(&self, dialect: Dialect, warnings: &mut Vec<Warning>) -> Result<String, Error> {
        let Some(triple) = &self.target.triple else {
            fail!("TBD output needs an Apple triple, such as --target=arm64-apple-macos");
        };
        let AppleTarget { arch, platform } = AppleTarget::parse(triple, dialect)?;
        let full = dialect == Dialect::Full;
        let install_name = self.soname.as_deref().filter(|_| full);
        if full && install_name.is_none() {
            warnings.push(Warning::NoInstallName);
        }

        let mut out = format!(
            "--- !tapi-tbd-v3\n\
             archs:           [ {arch} ]\n\
             platform:        {platform}\n\
             flags:           [ flat_namespace, not_app_extension_safe ]\n\
             install-name:    "
        );
        let install_name = install_name.unwrap_or_default();
        scalar::push(&mut out, install_name, Context::Block, dialect);
        out += "\ncurrent-version: 0\ncompatibility-version: 0\nobjc-constraint: none\n";

        let is_export = |symbol: &&Symbol| {
            !full || !(symbol.undefined || symbol.non_default || symbol.is_version_marker())
        };
        let (mut plain, mut weak, mut thread_local) = (Vec::new(), Vec::new(), Vec::new());
        for symbol in self.symbols.iter().filter(is_export) {
            let list = match symbol.kind {
                SymbolType::Tls if full => &mut thread_local,
                _ if symbol.weak => &mut weak,
                _ => &mut plain,
            };
            list.push(&*symbol.name);
        }
        if plain.len() + weak.len() + thread_local.len() > 0 {
            out += &format!("exports:\n  - archs:           [ {arch} ]\n");
            push_list(&mut out, "symbols:", &plain, dialect);
            push_list(&mut out, "weak-def-symbols:", &weak, dialect);
            push_list(&mut out, "thread-local-symbols:", &thread_local, dialect);
        }
        Ok(out + "...\n")
    }
}

fn push_list(out: &mut String, key: &str, names: &[&str], dialect: Dialect) {
    if names.is_empty() {
        return;
    }
    let mut line_start = out.len();
    *out += &format!("    {key:16} [ ");
    let indent = out.len() - line_start;
    for (index, name) in names.iter().enumerate() {
        if index > 0 {
            *out += ", ";
        }
        if out.len() - line_start > WRAP_COLUMN {
            out.push('\n');
            line_start = out.len();
            *out += &" ".repeat(indent);
        }
        scalar::push(out, name, Context::Flow, dialect);
    }
    *out += " ]\n";
}
