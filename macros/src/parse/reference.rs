//! A request to the macro of a declaration: to add to it, replace it, or run after it.

use proc_macro2::{Ident, TokenStream};
use quote::{ToTokens, quote};

use super::requests::Worded;
use crate::identity::Site;
use crate::message::{Phase, Reader};

pub struct Reference {
    /// The declaration, as the user named it.
    pub path: TokenStream,
    pub purpose: Purpose,
}

pub enum Purpose {
    Entry {
        /// `order` or `key`, and its value.
        position: Option<Worded<TokenStream>>,
        site: Site,
        subject: Subject,
    },
    /// This crate has an entry in the set, which another crate declares.
    Contribute,
    Override {
        site: Site,
        subject: Subject,
    },
    Handler {
        label: String,
        entry: Ident,
    },
    After {
        phase: Phase,
        id: String,
        label: String,
    },
}

/// What is added to a set, or replaces a weak item.
pub enum Subject {
    /// A static that the answer has to define, since its form depends on the declaration.
    Static(Box<Undefined>),
    /// A function, and the bytes of its arguments if its symbol must end in their number.
    Function(Ident, TokenStream),
    Value(TokenStream),
}

pub struct Undefined {
    /// Its attributes and visibility.
    pub head: TokenStream,
    pub name: Ident,
    pub ty: TokenStream,
    /// Its name again, if a macro could give it another type than this copy of `ty` has, so that its address
    /// must be checked. Otherwise nothing.
    pub doubt: TokenStream,
    /// The lints to allow in what stands beside it.
    pub lints: TokenStream,
    pub value: TokenStream,
}

impl Reference {
    pub fn read(message: &mut Reader) -> Option<Self> {
        let (verb, path) = (message.word()?, message.contents()?);
        let purpose = match &*verb {
            "entry" => {
                let mut position = Reader::new(message.contents()?);
                Purpose::Entry {
                    position: position
                        .ident()
                        .zip(position.contents())
                        .map(|(word, value)| Worded { word, value }),
                    site: Site::from_text(&message.text()?, message.text()?)?,
                    // The needed anchor is for the arms of a set's macro, which cannot work it out.
                    subject: message.token().and_then(|_| Subject::read(message))?,
                }
            }
            "contribute" => Purpose::Contribute,
            "replace" => Purpose::Override {
                site: Site::from_text(&message.text()?, message.text()?)?,
                subject: Subject::read(message)?,
            },
            "handle" => Purpose::Handler {
                label: message.text()?,
                entry: message.ident()?,
            },
            "after" => Purpose::After {
                phase: Phase::from_name(&message.text()?)?,
                id: message.text()?,
                label: message.text()?,
            },
            _ => return None,
        };
        Some(Self { path, purpose })
    }
}

/// The request, as [`Reference::read`] and the arms of a set's macro take it.
impl ToTokens for Reference {
    fn to_tokens(&self, tokens: &mut TokenStream) {
        let path = &self.path;
        let request = match &self.purpose {
            Purpose::Entry {
                position,
                site,
                subject,
            } => {
                let position = position
                    .as_ref()
                    .map(|Worded { word, value }| quote!(#word { #value }));
                let (needed, anchor, site) = (site.needed_anchor(), &site.anchor, site.text());
                quote!(entry [#path] [#position] #site #anchor [#needed] #subject)
            }
            Purpose::Contribute => quote!(contribute [#path]),
            Purpose::Override { site, subject } => {
                let (site, anchor) = (site.text(), &site.anchor);
                quote!(replace [#path] #site #anchor #subject)
            }
            Purpose::Handler { label, entry } => quote!(handle [#path] #label #entry),
            Purpose::After { phase, id, label } => {
                let phase = phase.name();
                quote!(after [#path] #phase #id #label)
            }
        };
        tokens.extend([request]);
    }
}

impl Subject {
    fn read(message: &mut Reader) -> Option<Self> {
        Some(match &*message.word()? {
            "static" => Self::Static(Box::new(Undefined {
                head: message.contents()?,
                name: message.ident()?,
                ty: message.contents()?,
                doubt: message.contents()?,
                lints: message.contents()?,
                value: message.contents()?,
            })),
            "fn" => Self::Function(message.ident()?, message.contents()?),
            _ => Self::Value(message.contents()?),
        })
    }
}

impl ToTokens for Subject {
    fn to_tokens(&self, tokens: &mut TokenStream) {
        tokens.extend([match self {
            Self::Static(item) => {
                let Undefined {
                    head,
                    name,
                    ty,
                    doubt,
                    lints,
                    value,
                } = &**item;
                quote!(static [#head] #name [#ty] [#doubt] [#lints] { #value })
            }
            Self::Function(name, bytes) => quote!(fn #name [#bytes]),
            Self::Value(value) => quote!(value { #value }),
        }]);
    }
}

/// The text of a key that is a literal, which lets the build find a second entry with that key.
pub fn literal_key(key: &TokenStream) -> Option<String> {
    match syn::parse2(key.clone()).ok()? {
        syn::Lit::Str(text) => Some(text.value()),
        syn::Lit::Int(number) => Some(number.base10_digits().to_owned()),
        syn::Lit::Byte(byte) => Some(byte.value().to_string()),
        _ => None,
    }
}
