//! The items that our attributes go on.

use proc_macro2::{Group, Ident, TokenStream, TokenTree};
use quote::{ToTokens, quote, quote_spanned};
use syn::ext::IdentExt;
use syn::parse::{ParseStream, Parser};
use syn::{Generics, Token, Type, Visibility};

use super::fragments::{self, guarded, is_braced};
use super::{Attributes, Function, is_punct, opaque};

pub enum Item {
    Static(Box<Static>),
    Function(Box<Function>),
    Impl(Box<Block>),
    /// Anything else, by the token that shows what it is.
    Other(Option<TokenTree>),
}

#[derive(Clone)]
pub struct Static {
    pub attributes: Attributes,
    pub visibility: Visibility,
    pub keyword: Token![static],
    pub mutability: Option<Token![mut]>,
    pub name: Ident,
    pub ty: Type,
    pub value: Option<TokenStream>,
}

/// An `impl` block.
pub struct Block {
    pub keyword: Token![impl],
    pub generics: Generics,
    pub implemented: Option<Type>,
    pub ty: Type,
    /// All of it before the body, as written.
    pub head: TokenStream,
    pub body: Group,
}

impl Item {
    /// Also says whether the output will need [`opaque::unwrapped`].
    pub fn parse(tokens: TokenStream) -> syn::Result<(Self, bool)> {
        let tokens = opened(fragments::tokens(tokens));
        let keyword = keyword(&tokens);
        let Some((last, head)) = tokens.split_last() else {
            return Ok((Self::Other(None), false));
        };
        let body = match last {
            TokenTree::Group(body) => Some(body.clone()),
            _ => None,
        };
        match (&*keyword.to_token_stream().to_string(), body) {
            ("static", _) => Static::parse(head),
            ("fn", body) => {
                let (head, is_wrapped) = opaque::wrapped(head);
                let mut function = Function::parse_head.parse2(head)?;
                function.body = body;
                Ok((Self::Function(Box::new(function)), is_wrapped))
            }
            ("impl", Some(body)) => {
                let (head, is_wrapped) = opaque::wrapped(head);
                let parse = |input: ParseStream| Block::parse(input, head.clone(), body);
                Ok((
                    Self::Impl(Box::new(parse.parse2(head.clone())?)),
                    is_wrapped,
                ))
            }
            _ => Ok((Self::Other(keyword), false)),
        }
    }

    pub fn attributes(&mut self) -> Option<&mut Attributes> {
        match self {
            Self::Static(item) => Some(&mut item.attributes),
            Self::Function(item) => Some(&mut item.attributes),
            _ => None,
        }
    }

    pub fn keyword(&self) -> &dyn ToTokens {
        match self {
            Self::Static(item) => &item.keyword,
            Self::Function(item) => &item.keyword,
            Self::Impl(item) => &item.keyword,
            Self::Other(token) => token,
        }
    }
}

/// Only a static or a function is ever written anew. Any other item is passed on as it came.
impl ToTokens for Item {
    fn to_tokens(&self, tokens: &mut TokenStream) {
        match self {
            Self::Static(item) => item.to_tokens(tokens),
            Self::Function(function) => function.to_tokens(tokens),
            Self::Impl(_) | Self::Other(_) => {}
        }
    }
}

/// An `$item` or a `$block` of a declarative macro ends in a fragment, which hides the item's last token.
fn opened(mut tokens: Vec<TokenTree>) -> Vec<TokenTree> {
    while let Some(contents) = tokens.last().and_then(fragments::contents) {
        tokens.pop();
        tokens.extend(contents);
    }
    tokens
}

/// The word that shows what kind of item this is.
fn keyword(tokens: &[TokenTree]) -> Option<TokenTree> {
    let (mut first, mut last) = (None, None);
    for token in tokens {
        match token {
            TokenTree::Ident(word) => match &*word.to_string() {
                "pub" => {}
                "const" | "async" | "unsafe" | "safe" | "extern" => {
                    first.get_or_insert(token);
                    last = Some(token);
                }
                "static" | "fn" | "impl" | "trait" => return Some(token.clone()),
                _ => return Some(first.unwrap_or(token).clone()),
            },
            _ if is_braced(Some(token)) => return Some(last.unwrap_or(token).clone()),
            _ => {}
        }
    }
    tokens.first().cloned()
}

impl Static {
    /// `tokens` lack the final semicolon. A type may hold an `=` too, so the initialiser starts at the
    /// first one that has a whole type before it.
    fn parse(tokens: &[TokenTree]) -> syn::Result<(Item, bool)> {
        let mut end = 0;
        loop {
            while end < tokens.len() && !is_punct(tokens.get(end), '=') {
                end += 1;
            }
            let (head, is_wrapped) = opaque::wrapped(&tokens[..end]);
            match Self::parse_head.parse2(head) {
                Ok(mut item) => {
                    item.value = tokens.get(end + 1..).map(guarded);
                    return Ok((Item::Static(Box::new(item)), is_wrapped));
                }
                Err(error) if end == tokens.len() => return Err(error),
                Err(_) => end += 1,
            }
        }
    }

    fn parse_head(input: ParseStream) -> syn::Result<Self> {
        let (attributes, visibility) = (Attributes::parse(input)?, input.parse()?);
        while input
            .cursor()
            .ident()
            .is_some_and(|(word, _)| word != "static")
        {
            // The `safe` or `unsafe` of a foreign static.
            Ident::parse_any(input)?;
        }
        let (keyword, mutability, name) =
            (input.parse()?, input.parse()?, Ident::parse_any(input)?);
        input.parse::<Token![:]>()?;
        Ok(Self {
            attributes,
            visibility,
            keyword,
            mutability,
            name,
            ty: input.parse()?,
            value: None,
        })
    }
}

impl ToTokens for Static {
    fn to_tokens(&self, tokens: &mut TokenStream) {
        let Self {
            attributes,
            visibility,
            keyword,
            mutability,
            name,
            ty,
            value,
        } = self;
        // An item's span ends at its semicolon, and lints skip an item that is not all the user's.
        let end = quote_spanned!(name.span()=> ;);
        let equals = value.as_ref().map(|_| quote!(=));
        quote!(#attributes #visibility #keyword #mutability #name: #ty #equals #value #end)
            .to_tokens(tokens);
    }
}

impl Block {
    fn parse(input: ParseStream, head: TokenStream, body: Group) -> syn::Result<Self> {
        Attributes::parse(input)?;
        input.parse::<Option<Token![unsafe]>>()?;
        let keyword = input.parse()?;
        // `impl <T as Trait>::Type` starts like a list of parameters.
        let generics = match input.fork().parse::<Generics>() {
            Ok(_) => input.parse()?,
            Err(_) => Generics::default(),
        };
        let first = input.parse()?;
        let (implemented, ty) = match input.parse::<Option<Token![for]>>()? {
            Some(_) => (Some(first), input.parse()?),
            None => (None, first),
        };
        input.parse::<TokenStream>()?;
        Ok(Self {
            keyword,
            generics,
            implemented,
            ty,
            head,
            body,
        })
    }
}
