//! Lifetimes leave no trace in a layout, yet two images must agree on them: what one takes to live for a
//! call, the other could keep.

use proc_macro2::{Literal, TokenStream, TokenTree};

use crate::identity::Identity;
use crate::syntax::{Cursor, Data, DataType, Field, is_punct};

/// A digest of the lifetimes in each field and bound, or 0 for a type without lifetime parameters. Their
/// names and the order of the fields do not count.
pub fn digest(input: &DataType) -> Literal {
    let (mut declared, mut generics) = (Vec::new(), TokenStream::new());
    for parameter in &input.generics {
        generics.extend(parameter.declaration.clone());
        if let Some(lifetime) = Cursor::new(parameter.name.clone()).lifetime() {
            declared.push(lifetime.ident.to_string());
        }
    }
    if declared.is_empty() {
        return Literal::u64_suffixed(0);
    }
    let mut uses = vec![
        pattern(generics, &declared),
        pattern(input.predicates.clone(), &declared),
    ];
    let mut add = |variant: &str, fields: &[Field]| {
        for field in fields {
            let pattern = pattern(field.ty.clone(), &declared);
            uses.push(format!("{variant}.{}:{pattern}", field.label()));
        }
    };
    match &input.data {
        Data::Struct(fields) => add("", fields),
        Data::Enum(variants) => {
            for variant in variants {
                add(&variant.name.to_string(), &variant.fields);
            }
        }
        Data::Union => {}
    }
    uses.sort_unstable();
    Literal::u64_suffixed(Identity::hash(&[&uses.join(" ")]).0)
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
