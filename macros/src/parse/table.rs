//! The input of `vector_table!`.

use proc_macro2::{Ident, TokenStream, TokenTree};
use syn::ext::IdentExt;
use syn::parse::{ParseStream, Parser};
use syn::{Expr, ExprLit, Lit, LitStr, Meta, MetaNameValue, Path, Token, Visibility};

use super::Attributes;

pub struct Table {
    pub attributes: Attributes,
    /// `None` unless there is exactly one `#[section = "…"]`.
    pub section: Option<LitStr>,
    pub visibility: Visibility,
    pub unsafety: Option<Token![unsafe]>,
    pub keyword: Token![mod],
    pub name: Ident,
    pub slots: Vec<Slot>,
}

pub struct Slot {
    pub attributes: Attributes,
    /// `None` for a reserved slot.
    pub vector: Option<Ident>,
}

/// One or more tables. They may follow a `crate = path,`, which `vector_table!` has no need of.
pub fn tables(input: TokenStream) -> syn::Result<Vec<Table>> {
    let parse = |input: ParseStream| {
        if input.parse::<Option<Token![crate]>>()?.is_some() {
            input.parse::<Token![=]>()?;
            Path::parse_mod_style(input)?;
            input.parse::<Token![,]>()?;
        }
        let mut tables = vec![Table::parse(input)?];
        while !input.is_empty() {
            tables.push(Table::parse(input)?);
        }
        Ok(tables)
    };
    parse.parse2(input)
}

/// An error at the next token.
fn expected(input: ParseStream, message: &str) -> syn::Error {
    syn::Error::new_spanned(input.parse::<Option<TokenTree>>().ok().flatten(), message)
}

impl Table {
    fn parse(input: ParseStream) -> syn::Result<Self> {
        let mut attributes = Attributes::parse(input)?;
        let (visibility, unsafety) = (input.parse()?, input.parse()?);
        if !(input.peek(Token![mod])
            && input.peek2(Ident::peek_any)
            && input.peek3(syn::token::Brace))
        {
            let usage = "expected a vector table; write `#[section = \"…\"] pub unsafe mod name { VECTOR, _, … }`";
            return Err(expected(input, usage));
        }
        let (keyword, name) = (input.parse()?, Ident::parse_any(input)?);
        let section = match &attributes.remove("section").0[..] {
            [only] => match &only.meta {
                Meta::NameValue(MetaNameValue { value, .. }) => text(value),
                _ => None,
            },
            _ => None,
        };
        let list;
        syn::braced!(list in input);
        let mut slots = Vec::new();
        while !list.is_empty() {
            slots.push(Slot::parse(&list)?);
        }
        Ok(Self {
            attributes,
            section,
            visibility,
            unsafety,
            keyword,
            name,
            slots,
        })
    }
}

fn text(value: &Expr) -> Option<LitStr> {
    match value {
        Expr::Group(fragment) => text(&fragment.expr),
        Expr::Lit(ExprLit {
            lit: Lit::Str(text),
            ..
        }) => Some(text.clone()),
        _ => None,
    }
}

impl Slot {
    fn parse(input: ParseStream) -> syn::Result<Self> {
        let attributes = Attributes::parse(input)?;
        match Ident::parse_any(input) {
            Ok(name) if input.is_empty() || input.parse::<Token![,]>().is_ok() => Ok(Self {
                attributes,
                vector: Some(name).filter(|name| name != "_"),
            }),
            _ => Err(expected(
                input,
                "expected the vectors' names or `_`, with commas between",
            )),
        }
    }
}
