//! The files of a generated program.

use std::ops::Range;

/// A real crate spreads its items out. With all of them in one module, the time would mostly show how
/// rustc copes with a crowded module, which slows some macros far more than others.
pub const ITEMS_PER_MODULE: u32 = 20;

pub struct Source {
    /// The text of `main.rs`.
    pub main: String,
    /// The name and text of each other file.
    pub modules: Vec<(String, String)>,
}

impl Source {
    /// A program with the items `0..items`. `module` writes the file that holds one range of them.
    pub fn spread(items: u32, module: impl Fn(Range<u32>) -> String) -> Self {
        Self::in_modules(items, ITEMS_PER_MODULE, module)
    }

    /// The same with `each` items in a module.
    pub fn in_modules(items: u32, each: u32, module: impl Fn(Range<u32>) -> String) -> Self {
        let (mut main, mut modules) = (String::new(), Vec::new());
        for index in 0..items.div_ceil(each) {
            let (name, first) = (format!("module_{index}"), index * each);
            main += &format!("mod {name};\n");
            modules.push((name, module(first..items.min(first + each))));
        }
        Self { main, modules }
    }

    /// Appends `text` to `main.rs`.
    pub fn with(mut self, text: &str) -> Self {
        self.main += text;
        self
    }
}

/// A line of `item` for each of `ids`.
pub fn lines(ids: Range<u32>, item: impl Fn(u32) -> String) -> String {
    ids.map(|id| item(id) + "\n").collect()
}
