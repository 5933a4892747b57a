//! Runs of directives that are alike on every format.

use super::Target;
use crate::identity::Identity;

/// `text` as part of a symbol, and as readable as an assembler allows.
pub fn readable(text: &str) -> String {
    escaped(text, '%', &|letter| {
        !letter.is_control() && !"\"\\{}@%".contains(letter)
    })
}

/// `text` as part of a symbol, in the characters that any linker script takes.
pub fn plain(text: &str) -> String {
    escaped(text, '.', &|letter| {
        letter.is_ascii_alphanumeric() || letter == '_'
    })
}

fn escaped(text: &str, mark: char, is_kept: &dyn Fn(char) -> bool) -> String {
    let mut spelt = String::new();
    for letter in text.chars() {
        match is_kept(letter) {
            true => spelt.push(letter),
            false => spelt += &format!("{mark}{:x}{mark}", u32::from(letter)),
        }
    }
    spelt
}

impl Target {
    /// Makes `name` a second symbol for `{target}`.
    pub fn alias(&self, name: &str) -> String {
        let symbol = self.format.symbol(name);
        format!(".globl {symbol}\n.set {symbol}, {{target}}\n")
    }

    /// As [`Self::alias`], for the override of the weak item `id`. It leaves the marks that the next two read.
    pub fn strong_alias(&self, id: &str, name: &str) -> String {
        let mark = self.format.local(id);
        format!(
            ".set {mark}_defined, 1\n.set {mark}_strong, 1\n{}",
            self.alias(name)
        )
    }

    /// Makes `name` a weak alias of `value`, unless this object file has defined it already.
    ///
    /// Under fat LTO the default and the override land in one file. So the default goes last, and yields: a
    /// symbol that is set twice keeps its first value for the uses in between. Each definition leaves a mark,
    /// since testing the symbol itself gives the wrong answer.
    pub fn weak_alias(&self, id: &str, name: &str, value: &str) -> String {
        let (mark, alias) = (self.format.local(id), self.format.weak_alias(name, value));
        format!(".ifndef {mark}_defined\n.set {mark}_defined, 1\n{alias}.endif\n")
    }

    /// `then` if the override of `id` is in this object file, and else `otherwise`.
    pub fn if_overridden_here(&self, id: &str, then: &str, otherwise: &str) -> String {
        format!(
            ".ifdef {}_strong\n{then}.else\n{otherwise}.endif\n",
            self.format.local(id)
        )
    }

    /// Raises the alignment of the current function's section. The `,,1` limits the padding within the
    /// function to one byte.
    ///
    /// mold folds equal functions without regard to their alignment. So the section ends in that number,
    /// which leaves equal only those that are aligned alike.
    pub fn align_own_section(&self, align: u32) -> String {
        match self.format.has_subsections() {
            true => format!(".balign {align},,1\n.subsection 1\n.long {align}\n.subsection 0"),
            false => format!(".balign {align},,1\n{}", self.format.count_section()),
        }
    }

    /// The body of a naked function in `section` that holds an aligned jump to `{target}`.
    ///
    /// The jump gets the hidden symbol `label`. Without one it must be at the function's own symbol, since
    /// rustc exports only those that it defines. Nothing can align that from within. But naked functions
    /// come first in their section, so it is aligned if each jump before it ends in enough padding.
    pub fn aligned_jump(&self, section: &str, align: u32, label: Option<&str>) -> String {
        /// Lets functions of any alignments up to this one follow each other.
        const LEAST_PADDING: u32 = 64;

        let (jump, padding) = (self.cpu.far_jump(), align.max(LEAST_PADDING));
        let padded = self.format.local(&Identity::hash(&[section]).text());
        let end = format!(".balign {padding}\n.set {padded}, {padding}\n");
        let Some(label) = label else {
            // `.org` cannot move backwards, so it fails if `.balign` had to skip anything.
            return self.cpu.rigid(format!(
                ".ifdef {padded}\n.if {padded} < {align}\n\
                 .error \"linkage: an exported function with `align = {align}` follows a less aligned one in \
                 {section}; give them one alignment, or a section each\"\n.endif\n.endif\n\
                 3:\n.balign {align}\n.org 3b\n{jump}{end}"
            ));
        };
        let (start, hidden) = (self.format.function_label(label), self.format.hidden(label));
        let aligned = format!(".balign {align}\n{start}{hidden}{jump}");
        match self.format.has_subsections() {
            true => format!(
                ".subsection 1\n{aligned}.size {0}, . - {0}\n.subsection 0\n",
                self.format.symbol(label)
            ),
            false => aligned + &end,
        }
    }
}
