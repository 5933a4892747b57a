//! Describing an enum.
//!
//! There is no `offset_of!` for variants. But the language defines an enum with a fixed `repr` by C structs
//! and unions, so the compiler is asked about those.

use proc_macro2::{Literal, TokenStream};
use quote::{format_ident, quote};

use super::{Body, Writer};
use crate::expand::{ident, ours, types};
use crate::parse::describe::{Repr, Variant};
use crate::parse::label;

impl Writer<'_> {
    pub(super) fn enumeration(&mut self, variants: &[Variant], repr: &Repr) -> Body {
        let (krate, own) = (self.krate, self.own.clone());
        let has_fields = variants.iter().any(|variant| !variant.fields.is_empty());
        self.define_tag(variants, repr);
        let tag_size = quote!(::core::mem::size_of::<__LinkageTag>());

        // Each variant as a C struct. Without `repr(C)` it starts with the tag; with it, all of them
        // form a union that follows the tag.
        let lead = if repr.is_c {
            quote!(())
        } else {
            quote!(__LinkageTag)
        };
        let mut mirrors = Vec::new();
        for (index, variant) in variants.iter().enumerate() {
            let name = format_ident!("__LinkageVariant{index}");
            let (mut parameters, mut types) = (TokenStream::new(), TokenStream::new());
            for (index, field) in variant.fields.iter().enumerate() {
                let (parameter, ty) = (format_ident!("F{index}"), self.localise(&field.ty));
                parameters.extend(quote!(#parameter,));
                types.extend(quote!(#ty,));
            }
            mirrors.push(quote!(#name<#types>));
            if has_fields {
                self.stand_ins
                    .items
                    .extend(quote!(#[repr(C)] struct #name<#parameters>(#lead, #parameters);));
            }
        }
        let payload = match repr.is_c {
            true => quote!(#tag_size.next_multiple_of(::core::mem::align_of::<(#(#mirrors,)*)>())),
            false => quote!(0),
        };

        let tag_of = |variant: &Variant| {
            let name = &variant.name;
            let value = match has_fields {
                true => quote!(__LinkageTag::#name),
                false => quote!({ type __LinkageOwn<T> = T; __LinkageOwn::<#own>::#name {} }),
            };
            // SAFETY: this runs at compile time.
            quote!(unsafe { #krate::__private::tag_of(#value, #tag_size) })
        };
        let mut described = TokenStream::new();
        for (variant, mirror) in variants.iter().zip(&mirrors) {
            let mut fields = TokenStream::new();
            for (index, field) in variant.fields.iter().enumerate() {
                let index = Literal::usize_unsuffixed(index + 1);
                let offset = quote!(#payload + ::core::mem::offset_of!(#mirror, #index));
                fields.extend(self.field(field, &offset).0);
            }
            let (name, tag) = (label(&variant.name), tag_of(variant));
            described.extend(quote!(#krate::format::Variant::new(#name, #tag, &[#fields]),));
        }
        let first = variants.first().map(tag_of);
        Body {
            shape: "Enum",
            fields: quote!(#krate::format::Field::new::<__LinkageTag>("tag", 0, #krate::__private::integer(#tag_size))),
            variants: described,
            niche: quote!(const NICHE: ::core::option::Option<#krate::__private::Niche> = #krate::__private::Niche::new(#tag_size, #first);),
        }
    }

    /// Defines `__LinkageTag`: the same enum, without its fields.
    fn define_tag(&mut self, variants: &[Variant], repr: &Repr) {
        let mut tags = TokenStream::new();
        for variant in variants {
            let (name, value) = (ours(&variant.name), variant.discriminant.clone());
            let value = value
                .map(|value| types::detached_expression(value, &self.own))
                .into_iter();
            tags.extend(quote!(#name #(= #value)*,));
        }
        let repr = repr
            .integer
            .clone()
            .or_else(|| repr.is_c.then(|| ident("C")))
            .into_iter();
        self.stand_ins
            .items
            .extend(quote!(#(#[repr(#repr)])* enum __LinkageTag { #tags }));
    }
}
