//! Lifetimes leave no trace in a layout, yet two images must agree on them: what one takes to live for a
//! call, the other could keep.

use proc_macro2::{TokenStream, TokenTree};
use quote::ToTokens;

use crate::identity::Identity;
use crate::parse::describe::Described;
use crate::parse::is_punct;

/// A digest of the lifetimes in each field and bound, or 0 for a type without lifetime parameters. Their
/// names and the order of the fields do not count.
pub fn digest(input: &Described) -> u64 {
    let mut declared = Vec::new();
    for parameter in input.generics.lifetimes() {
        declared.push(parameter.lifetime.ident.to_string());
    }
    if declared.is_empty() {
        return 0;
    }
    let (parameters, _, clause) = input.generics.split_for_impl();
    let mut uses = vec![
        pattern(parameters.to_token_stream(), &declared),
        pattern(clause.to_token_stream(), &declared),
    ];
    for (variant, field) in input.fields() {
        let pattern = pattern(field.ty.to_token_stream(), &declared);
        uses.push(format!(
            "{}.{}:{pattern}",
            variant.to_token_stream(),
            field.label()
        ));
    }
    uses.sort_unstable();
    Identity::hash(&[&uses.join(" ")]).0
}

/// Whether the digest tells the type's bounds from all others. It lists their lifetimes with nothing between
/// them, so `<'a, 'b: 'a, T>` and `<'a, 'b, T: 'a>` are alike to it.
pub fn has_clear_bounds(input: &Described) -> bool {
    let is_clear = |parameter: &syn::LifetimeParam| {
        let mut bounds = parameter.bounds.iter();
        bounds.all(|bound| !input.is_generic() && bound.ident != parameter.lifetime.ident)
    };
    !are_spelt(&input.generics.where_clause) && input.generics.lifetimes().all(is_clear)
}

/// How many lifetimes are spelt among `tokens`.
pub fn count(tokens: &dyn ToTokens) -> usize {
    pattern(tokens.to_token_stream(), &[]).matches(',').count()
}

/// Whether any is.
pub fn are_spelt(tokens: &dyn ToTokens) -> bool {
    count(tokens) != 0
}

/// The lifetimes among `tokens`, each as the position of its parameter, or `-`.
fn pattern(tokens: TokenStream, declared: &[String]) -> String {
    let mut pattern = String::new();
    let mut previous = None;
    for token in tokens {
        match &token {
            TokenTree::Group(group) => pattern += &self::pattern(group.stream(), declared),
            TokenTree::Ident(name) if is_punct(previous.as_ref(), '\'') => {
                let position = declared.iter().position(|each| name == each);
                pattern += &position.map_or("-,".to_owned(), |position| format!("{position},"));
            }
            _ => {}
        }
        previous = Some(token);
    }
    pattern
}
