//! What our macros tell each other.
//!
//! A declaration leaves a macro under its own name. Whatever refers to the declaration calls that macro with
//! a request, and the macro hands the request back to us with the declaration's facts.

use proc_macro2::{Ident, TokenStream, TokenTree, token_stream};

use crate::identity::Identity;

/// Reads the tokens of a message in turn. Each method gives `None` for a message that we did not write.
pub struct Reader(token_stream::IntoIter);

impl Reader {
    pub fn new(tokens: TokenStream) -> Self {
        Self(tokens.into_iter())
    }

    pub fn token(&mut self) -> Option<TokenTree> {
        self.0.next()
    }

    pub fn ident(&mut self) -> Option<Ident> {
        match self.token()? {
            TokenTree::Ident(ident) => Some(ident),
            _ => None,
        }
    }

    pub fn word(&mut self) -> Option<String> {
        Some(self.ident()?.to_string())
    }

    /// What is inside the next group.
    pub fn contents(&mut self) -> Option<TokenStream> {
        match self.token()? {
            TokenTree::Group(group) => Some(group.stream()),
            _ => None,
        }
    }

    /// The value of a string literal.
    pub fn text(&mut self) -> Option<String> {
        let TokenTree::Literal(literal) = self.token()? else {
            return None;
        };
        match syn::Lit::new(literal) {
            syn::Lit::Str(text) => Some(text.value()),
            _ => None,
        }
    }
}

#[derive(Clone, Copy, PartialEq)]
pub enum SetKind {
    Set,
    OrderedSet,
    Map,
}

impl SetKind {
    pub fn name(self) -> &'static str {
        match self {
            Self::Set => "Set",
            Self::OrderedSet => "OrderedSet",
            Self::Map => "Map",
        }
    }
}

#[derive(Clone, Copy, PartialEq)]
pub enum Phase {
    Init,
    Fini,
}

impl Phase {
    pub fn name(self) -> &'static str {
        match self {
            Self::Init => "init",
            Self::Fini => "fini",
        }
    }

    pub fn from_name(name: &str) -> Option<Self> {
        [Self::Init, Self::Fini]
            .into_iter()
            .find(|phase| phase.name() == name)
    }
}

pub struct DeclaredSet {
    pub kind: SetKind,
    pub id: Identity,
    pub label: String,
    /// The section that it shares with C.
    pub section: Option<String>,
    pub is_per_image: bool,
}

pub struct DeclaredWeak {
    pub is_function: bool,
    pub id: Identity,
    pub label: String,
    pub symbol: String,
    pub is_hidden: bool,
    /// It has no default.
    pub is_required: bool,
}

/// What a declaration's macro knows. A function can be several things at once.
#[derive(Default)]
pub struct Facts {
    pub set: Option<DeclaredSet>,
    pub weak: Option<DeclaredWeak>,
    pub routines: Vec<(Phase, Identity)>,
    /// The symbol of an interrupt vector.
    pub vector: Option<String>,
}

impl Facts {
    /// The function's identity, if it runs in `phase`.
    pub fn routine(&self, phase: Phase) -> Option<Identity> {
        let routine = self.routines.iter().find(|routine| routine.0 == phase);
        routine.map(|routine| routine.1)
    }

    /// A line for each fact, with spaces between its fields. No name has either.
    pub fn text(&self) -> String {
        let mut text = String::new();
        if let Some(set) = &self.set {
            let section = set.section.as_deref().unwrap_or_default();
            let (kind, id, label) = (set.kind.name(), set.id.0, &set.label);
            text += &format!("{kind} {id} {label} {} {section}\n", set.is_per_image);
        }
        if let Some(weak) = &self.weak {
            let kind = if weak.is_function { "fn" } else { "static" };
            let (id, label, symbol) = (weak.id.0, &weak.label, &weak.symbol);
            text += &format!(
                "{kind} {id} {label} {symbol} {} {}\n",
                weak.is_hidden, weak.is_required
            );
        }
        for (phase, id) in &self.routines {
            text += &format!("{} {}\n", phase.name(), id.0);
        }
        if let Some(symbol) = &self.vector {
            text += &format!("vector {symbol}\n");
        }
        text
    }

    pub fn from_text(text: &str) -> Option<Self> {
        let mut facts = Self::default();
        for line in text.lines() {
            let mut fields = line.split(' ');
            let mut next = || fields.next().map(str::to_owned);
            let kind = next()?;
            if kind == "vector" {
                facts.vector = next();
                continue;
            }
            let id = Identity(next()?.parse().ok()?);
            if let Some(phase) = Phase::from_name(&kind) {
                facts.routines.push((phase, id));
            } else if kind == "fn" || kind == "static" {
                facts.weak = Some(DeclaredWeak {
                    is_function: kind == "fn",
                    id,
                    label: next()?,
                    symbol: next()?,
                    is_hidden: next()? == "true",
                    is_required: next()? == "true",
                });
            } else {
                let kinds = [SetKind::Set, SetKind::OrderedSet, SetKind::Map];
                facts.set = Some(DeclaredSet {
                    kind: kinds.into_iter().find(|each| each.name() == kind)?,
                    id,
                    label: next()?,
                    is_per_image: next()? == "true",
                    section: next().filter(|section| !section.is_empty()),
                });
            }
        }
        Some(facts)
    }
}
