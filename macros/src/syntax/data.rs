//! Structs, enums and unions. rustc has checked their syntax before a derive sees them.

use proc_macro2::{Delimiter, Group, Ident, Literal, TokenStream, TokenTree};
use quote::quote;

use super::{Attributes, Cursor, GenericKind, GenericParameter};

pub struct DataType {
    pub attributes: Attributes,
    pub keyword: Ident,
    pub name: Ident,
    pub generics: Vec<GenericParameter>,
    /// What follows `where`.
    pub predicates: TokenStream,
    pub data: Data,
}

pub enum Data {
    Struct(Vec<Field>),
    Enum(Vec<Variant>),
    Union,
}

pub struct Variant {
    pub attributes: Attributes,
    pub name: Ident,
    pub fields: Vec<Field>,
    pub discriminant: Option<TokenStream>,
}

pub struct Field {
    pub attributes: Attributes,
    /// Its name, or its number in a tuple.
    pub member: TokenTree,
    pub ty: TokenStream,
}

impl DataType {
    pub fn parse(tokens: TokenStream) -> Option<Self> {
        let mut cursor = Cursor::new(tokens);
        let attributes = Attributes::parse(&mut cursor);
        cursor.visibility();
        let (keyword, name) = (cursor.ident()?, cursor.ident()?);
        let generics = GenericParameter::list(&cursor.generics());
        let tuple = cursor.group(Delimiter::Parenthesis);
        let body = cursor.body().or(tuple);
        cursor.keyword("where");
        let data = match &*keyword.to_string() {
            "struct" => Data::Struct(Field::list(body)?),
            "enum" => Data::Enum(Variant::list(&body?)?),
            _ => Data::Union,
        };
        Some(Self {
            attributes,
            keyword,
            name,
            generics,
            predicates: cursor.into_stream(),
            data,
        })
    }

    /// Whether it has type or const parameters.
    pub fn is_generic(&self) -> bool {
        // Lifetimes come first.
        matches!(self.generics.last(), Some(last) if last.kind != GenericKind::Lifetime)
    }

    /// The name, with the parameters as its arguments.
    pub fn own_type(&self) -> TokenStream {
        let name = &self.name;
        let arguments = self.generics.iter().map(|parameter| &parameter.name);
        match self.generics.is_empty() {
            true => quote!(#name),
            false => quote!(#name<#(#arguments),*>),
        }
    }
}

impl Variant {
    fn list(body: &Group) -> Option<Vec<Self>> {
        let (mut cursor, mut variants) = (Cursor::new(body.stream()), Vec::new());
        while !cursor.is_empty() {
            let attributes = Attributes::parse(&mut cursor);
            let name = cursor.ident()?;
            let tuple = cursor.group(Delimiter::Parenthesis);
            variants.push(Self {
                attributes,
                name,
                fields: Field::list(cursor.group(Delimiter::Brace).or(tuple))?,
                discriminant: cursor.punct('=').map(|_| cursor.expression()),
            });
            cursor.punct(',');
        }
        Some(variants)
    }
}

impl Field {
    fn list(body: Option<Group>) -> Option<Vec<Self>> {
        let mut fields = Vec::new();
        let Some(body) = body else {
            return Some(fields);
        };
        for field in Cursor::new(body.stream()).list() {
            let mut cursor = Cursor::new(field);
            let attributes = Attributes::parse(&mut cursor);
            cursor.visibility();
            let member = if body.delimiter() == Delimiter::Brace {
                let name = cursor.ident()?;
                cursor.punct(':')?;
                name.into()
            } else {
                Literal::usize_unsuffixed(fields.len()).into()
            };
            fields.push(Self {
                attributes,
                member,
                ty: cursor.into_stream(),
            });
        }
        Some(fields)
    }

    /// Its member as people name it.
    pub fn label(&self) -> String {
        let member = self.member.to_string();
        member.strip_prefix("r#").unwrap_or(&member).to_owned()
    }
}
