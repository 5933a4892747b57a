//! Spells a type as Rust does.

use linkage::format::Shape;

use super::{TypeId, Types};

/// Types can share parts, so a name can be exponentially longer than its description.
const LONGEST: usize = 200;

impl Types {
    /// The type's name with its arguments, and without module paths. A very long one ends in `…`.
    pub fn name(&self, id: TypeId) -> String {
        let mut speller = Speller {
            types: self,
            name: String::new(),
            steps: 0,
        };
        if speller.spell(id).is_none() {
            speller.name.push('…');
        }
        speller.name
    }
}

struct Speller<'a> {
    types: &'a Types,
    name: String,
    steps: usize,
}

impl Speller<'_> {
    /// `None` means that the name is cut short.
    fn push(&mut self, text: &str) -> Option<()> {
        self.steps += 1;
        let mut characters = text.chars();
        let room = LONGEST.saturating_sub(self.name.len());
        self.name.extend(characters.by_ref().take(room));
        (characters.next().is_none() && self.steps < LONGEST).then_some(())
    }

    fn list(
        &mut self,
        open: &str,
        items: impl IntoIterator<Item = TypeId>,
        close: &str,
    ) -> Option<()> {
        self.push(open)?;
        for (index, item) in items.into_iter().enumerate() {
            if index > 0 {
                self.push(", ")?;
            }
            self.spell(item)?;
        }
        self.push(close)
    }

    fn spell(&mut self, id: TypeId) -> Option<()> {
        let ty = &self.types[id];
        let arguments = ty.arguments.iter().copied();
        self.push(ty.short_name())?;
        match ty.shape {
            Shape::Reference => self.list("", arguments, ""),
            Shape::Slice => self.list("[", arguments, "]"),
            Shape::Array => self.list("[", arguments, &format!("; {}]", ty.length)),
            Shape::Tuple if ty.name.is_empty() => {
                let close = if ty.fields.len() == 1 { ",)" } else { ")" };
                self.list("(", ty.fields.iter().map_while(|field| field.ty), close)
            }
            Shape::Atomic => Some(()),
            // Its description has the reference for an argument, as `str` and `[T]` have no descriptions.
            Shape::Struct if ty.is_cow() => match &self.types[*ty.arguments.first()?].arguments[..]
            {
                [] => self.push("<str>"),
                items => self.list("<[", items.iter().copied(), "]>"),
            },
            _ if ty.arguments.is_empty() => Some(()),
            _ => self.list("<", arguments, ">"),
        }
    }
}
