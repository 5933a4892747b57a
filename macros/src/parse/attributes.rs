//! The other attributes of an item.

use proc_macro2::{TokenStream, TokenTree};
use quote::{ToTokens, quote};
use syn::parse::{ParseStream, Parser};
use syn::{Attribute, Meta};

use super::{label, mention};

#[derive(Clone, Default)]
pub struct Attributes(pub Vec<Attribute>);

/// The name of one of rustc's own attributes, within `unsafe(…)` if there is one. A longer path is another
/// crate's, and has no name here.
fn name(attribute: &Attribute) -> String {
    match (attribute.path().get_ident(), &attribute.meta) {
        (Some(word), Meta::List(list)) if word == "unsafe" => {
            match list.tokens.clone().into_iter().next() {
                Some(TokenTree::Ident(inner)) => label(&inner),
                Some(TokenTree::Group(fragment)) => fragment
                    .stream()
                    .into_iter()
                    .next()
                    .into_token_stream()
                    .to_string(),
                _ => String::new(),
            }
        }
        (word, _) => word.map(label).unwrap_or_default(),
    }
}

impl Attributes {
    pub fn parse(input: ParseStream) -> syn::Result<Self> {
        Attribute::parse_outer(input).map(Self)
    }

    /// What is inside an attribute's parentheses.
    pub fn arguments(attribute: &Attribute) -> TokenStream {
        match &attribute.meta {
            Meta::List(list) => list.tokens.clone(),
            _ => TokenStream::new(),
        }
    }

    /// The first that has one of `names`, which have a space between each.
    pub fn find(&self, names: &str) -> Option<&Attribute> {
        self.0.iter().find(|attribute| is_among(attribute, names))
    }

    /// Takes out all that have one of `names`.
    pub fn remove(&mut self, names: &str) -> Self {
        self.remove_if(&|attribute| is_among(attribute, names))
    }

    pub fn remove_if(&mut self, wanted: &dyn Fn(&Attribute) -> bool) -> Self {
        let mut removed = Vec::new();
        for attribute in std::mem::take(&mut self.0) {
            match wanted(&attribute) {
                true => removed.push(attribute),
                false => self.0.push(attribute),
            }
        }
        Self(removed)
    }

    /// Adds the attributes that `tokens` spell, before the one at `index`.
    pub fn insert(&mut self, index: usize, tokens: TokenStream) {
        let later = self.0.split_off(index);
        self.0
            .extend(Attribute::parse_outer.parse2(tokens).unwrap_or_default());
        self.0.extend(later);
    }

    pub fn push(&mut self, tokens: TokenStream) {
        self.insert(self.0.len(), tokens);
    }

    /// Turns each `expect` into an `allow`, for an item that becomes two: only one may raise the lint.
    pub fn relax(&mut self) {
        for expectation in self.remove("expect").0 {
            let lints = Self::arguments(&expectation);
            self.push(quote!(#[allow(#lints)]));
        }
    }

    pub fn expects(&self, lint: &str) -> bool {
        mention(&self.clone().remove("expect"), lint).is_some()
    }

    /// The lints that the user has silenced, for what we generate beside the item.
    pub fn allowances(&self) -> Self {
        let mut allowances = self.clone();
        allowances.relax();
        allowances.remove("allow")
    }

    /// Takes out those that belong on the name that users see, when the definition moves behind it.
    pub fn remove_public(&mut self) -> Self {
        self.relax();
        let mut public = self.remove("doc deprecated must_use");
        public.0.extend(self.allowances().0);
        public
    }

    /// The lint attributes for code beside the item, which names it and holds copies of its type.
    pub fn lints(&self) -> TokenStream {
        let mut lints = self.allowances().into_token_stream();
        if self.find("deprecated").is_some() {
            lints.extend(quote!(#[allow(deprecated)]));
        }
        lints
    }

    /// Whether one could be a macro, which may do anything to the item.
    pub fn may_hold_macro(&self) -> bool {
        const INERT: &str = "doc allow expect warn deny forbid cfg deprecated must_use inline cold used \
            link_section export_name no_mangle track_caller target_feature naked";
        self.0.iter().any(|attribute| !is_among(attribute, INERT))
    }
}

fn is_among(attribute: &Attribute, names: &str) -> bool {
    let name = name(attribute);
    names.split_whitespace().any(|each| each == name)
}

impl ToTokens for Attributes {
    fn to_tokens(&self, tokens: &mut TokenStream) {
        for attribute in &self.0 {
            attribute.to_tokens(tokens);
        }
    }
}
