//! Describing an enum.
//!
//! There is no `offset_of!` for variants. But the language defines an enum with a fixed `repr` by C structs
//! and unions, so the compiler is asked about those.

use proc_macro2::{Ident, Literal, TokenStream};
use quote::{format_ident, quote};
use syn::ext::IdentExt;

use super::options::Repr;
use super::{Body, Writer};
use crate::syntax::Variant;

impl Writer<'_> {
    pub(super) fn enumeration(
        &mut self,
        keyword: &Ident,
        variants: &[Variant],
        repr: &Repr,
    ) -> Option<Body> {
        let krate = self.krate;
        let with_fields = variants.iter().find(|variant| !variant.fields.is_empty());
        if variants.is_empty() {
            self.errors.at(
                keyword,
                "an enum without variants has no values to describe; remove the derive",
            );
            return None;
        }
        if let Some(variant) = with_fields.filter(|_| repr.tag().is_none()) {
            self.errors.at(&variant.name, "the layout of an enum with fields is unspecified; add `#[repr(u8)]` or `#[repr(C)]` to it");
            return None;
        }

        let tag_repr = repr.tag().map(|tag| quote!(#[repr(#tag)]));
        let tags = variants.iter().map(|variant| {
            let name = crate::companion::ours(&variant.name);
            let value = variant
                .discriminant
                .as_ref()
                .map(|value| crate::syntax::types::detached(quote!(= #value), &self.own));
            quote!(#name #value)
        });
        let tag_enum = quote!(#tag_repr enum __LinkageTag { #(#tags),* });
        self.stand_ins.items.extend(tag_enum);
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
            let parameters: Vec<_> = (0..variant.fields.len())
                .map(|field| format_ident!("F{field}"))
                .collect();
            let types = variant.fields.iter().map(|field| self.localise(&field.ty));
            mirrors.push(quote!(#name<#(#types),*>));
            if with_fields.is_some() {
                self.stand_ins.items.extend(
                    quote!(#[repr(C)] struct #name<#(#parameters),*>(#lead, #(#parameters),*);),
                );
            }
        }
        let payload = match repr.is_c {
            true => quote!(#tag_size.next_multiple_of(::core::mem::align_of::<(#(#mirrors,)*)>())),
            false => quote!(0),
        };

        let own = self.own.clone();
        let tag_of = |variant: &Variant| {
            let name = &variant.name;
            let value = if with_fields.is_some() {
                quote!(__LinkageTag::#name)
            } else {
                quote!({ type Own<T> = T; Own::<#own>::#name {} })
            };
            // SAFETY: this runs at compile time.
            quote!(unsafe { #krate::__private::tag_of(#value, #tag_size) })
        };
        let mut described = TokenStream::new();
        for (variant, mirror) in variants.iter().zip(&mirrors) {
            let parts = self.parts(&variant.fields, &|index, _| {
                let index = Literal::usize_unsuffixed(index + 1);
                quote!(#payload + ::core::mem::offset_of!(#mirror, #index))
            });
            let (name, tag, fields) = (
                variant.name.unraw().to_string(),
                tag_of(variant),
                parts.iter().map(|part| &part.field),
            );
            described.extend(quote!(#krate::format::Variant::new(#name, #tag, &[#(#fields),*]),));
        }
        let first = tag_of(&variants[0]);
        Some(Body {
            shape: quote!(Enum),
            fields: quote!(#krate::format::Field::new::<__LinkageTag>("tag", 0, #krate::__private::integer(#tag_size))),
            variants: described,
            niche: quote!(#krate::__private::Niche::new(#tag_size, #first)),
        })
    }
}
