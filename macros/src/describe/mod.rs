//! `#[derive(Describe)]`.

mod enums;
mod options;
mod stand_ins;

use proc_macro2::{Span, TokenStream};
use quote::{ToTokens, quote, quote_spanned};
use syn::ext::IdentExt;
use syn::spanned::Spanned;
use syn::{Data, DeriveInput, Fields, Type};

use crate::errors::Errors;
use crate::syntax::types;
use options::{Options, Repr};
use stand_ins::StandIns;

/// A block whose value is the description of the concrete type `ty`, or null if it has none.
pub fn if_described(krate: &TokenStream, ty: &Type) -> TokenStream {
    let mut stand_ins = StandIns::new(krate, None);
    let description = stand_ins.probe(ty);
    let items = stand_ins.items;
    quote!({ #items #description })
}

/// The parts of a `Type` that differ between structs and enums.
struct Body {
    shape: TokenStream,
    fields: TokenStream,
    variants: TokenStream,
    niche: TokenStream,
}

/// Writes the description of one type.
struct Writer<'a> {
    krate: &'a TokenStream,
    /// The type as the description can name it.
    own: TokenStream,
    is_generic: bool,
    stand_ins: StandIns<'a>,
    errors: &'a mut Errors,
}

/// One field, described.
struct Part {
    field: TokenStream,
    /// `(offset, niche)`, unless the field is skipped.
    niche: Option<TokenStream>,
}

impl Writer<'_> {
    /// A static cannot use the type's lifetimes or `Self`.
    fn localise(&self, ty: &Type) -> TokenStream {
        match self.is_generic {
            true => ty.to_token_stream(),
            false => types::detached(ty.to_token_stream(), &self.own),
        }
    }

    fn parts(
        &mut self,
        fields: &Fields,
        offset: impl Fn(usize, syn::Member) -> TokenStream,
    ) -> Vec<Part> {
        let krate = self.krate;
        let part = |(index, (field, member)): (usize, (&syn::Field, syn::Member))| {
            let (ty, name, offset) = (
                self.localise(&field.ty),
                member_name(&member),
                offset(index, member),
            );
            if options::is_skipped(field, self.errors) {
                let field = quote!(#krate::format::Field::new::<#ty>("", #offset, #krate::format::TypeRef::NONE));
                return Part { field, niche: None };
            }
            let described = self
                .stand_ins
                .replace(&syn::parse2(ty.clone()).unwrap_or(Type::Verbatim(ty.clone())));
            let at = field.ty.span().resolved_at(Span::call_site());
            let described = quote_spanned!(at=> <#described as #krate::Describe>);
            Part {
                field: quote!(#krate::format::Field::new::<#ty>(#name, #offset, #described::TYPE)),
                niche: Some(quote!((#offset, #described::NICHE))),
            }
        };
        fields
            .iter()
            .zip(fields.members())
            .enumerate()
            .map(part)
            .collect()
    }

    fn structure(&mut self, fields: &Fields) -> Body {
        let (krate, own) = (self.krate, self.own.clone());
        let parts = self.parts(fields, |_, member| {
            quote!(::core::mem::offset_of!(#own, #member))
        });
        let (fields, niches) = (
            parts.iter().map(|part| &part.field),
            parts.iter().filter_map(|part| part.niche.as_ref()),
        );
        Body {
            shape: quote!(Struct),
            fields: quote!(#(#fields),*),
            variants: TokenStream::new(),
            niche: quote!(#krate::__private::Niche::among::<#own>(&[#(#niches),*])),
        }
    }
}

fn member_name(member: &syn::Member) -> String {
    match member {
        syn::Member::Named(name) => name.unraw().to_string(),
        syn::Member::Unnamed(index) => index.index.to_string(),
    }
}

pub fn expand(item: TokenStream) -> TokenStream {
    let input: DeriveInput = match syn::parse2(item) {
        Ok(input) => input,
        Err(error) => return error.into_compile_error(),
    };
    let mut errors = Errors::default();
    let Options { krate, summary } = Options::parse(&input, &mut errors);
    let repr = Repr::parse(&input);

    let mut generics = input.generics.clone();
    let parameters: Vec<_> = generics
        .type_params()
        .map(|parameter| parameter.ident.clone())
        .collect();
    let bounds = &mut generics.make_where_clause().predicates;
    bounds.extend(parameters.iter().map(|parameter| -> syn::WherePredicate {
        syn::parse_quote!(#parameter: #krate::Describe)
    }));
    let (impl_generics, type_generics, where_clause) = generics.split_for_impl();
    let (name, label) = (&input.ident, input.ident.unraw().to_string());
    let is_generic = generics.lifetimes().count() < generics.params.len();
    let own = if is_generic {
        quote!(Self)
    } else {
        types::detached(quote!(#name #type_generics), &TokenStream::new())
    };

    let stand_ins = StandIns::new(&krate, is_generic.then_some(&input));
    let mut writer = Writer {
        krate: &krate,
        own,
        is_generic,
        stand_ins,
        errors: &mut errors,
    };
    let body = match &input.data {
        Data::Struct(data) => Some(writer.structure(&data.fields)),
        Data::Enum(data) => writer.enumeration(data, &repr),
        Data::Union(data) => {
            writer.errors.at(data.union_token, "nothing says which field of a union is valid; put it in a struct, with `#[describe(skip)]`");
            None
        }
    };
    let Writer {
        own,
        stand_ins: StandIns { items, .. },
        ..
    } = writer;
    // After a mistake the type is still described, so that its users add no errors.
    let Body {
        shape,
        fields,
        variants,
        niche,
    } = body.unwrap_or_else(|| Body {
        shape: quote!(Opaque),
        fields: TokenStream::new(),
        variants: TokenStream::new(),
        niche: quote!(::core::option::Option::None),
    });

    let flags = repr.flags(&krate);
    let template = summary.clone().unwrap_or_default();
    let description = quote! {
        #krate::format::Type {
            flags: #flags,
            arguments: #krate::format::List::new(&[#(<#parameters as #krate::Describe>::TYPE),*]),
            fields: #krate::format::List::new(&[#fields]),
            variants: #krate::format::List::new(&[#variants]),
            summary: #krate::format::Text::of(#template),
            ..#krate::format::Type::of::<#own>(#krate::format::Shape::#shape, <#own as #krate::__private::Named>::NAME)
        }
    };
    // A static lets a type refer to itself, and is in the binary only once.
    let reference = match is_generic {
        true => quote!(#krate::format::TypeRef::new(&#description)),
        false => quote!({
            static __LINKAGE_TYPE: #krate::format::Type = #description;
            #krate::format::TypeRef(&raw const __LINKAGE_TYPE)
        }),
    };
    let note = summary.map(|summary| {
        let template = options::percent_encode(&summary);
        quote!(#krate::__note_of! { "summary", #label, #template })
    });
    let allow = input
        .attrs
        .iter()
        .any(|attribute| attribute.path().is_ident("deprecated"))
        .then(|| quote!(#[allow(deprecated)]));
    errors.before(quote! {
        #allow
        const _: () = {
            #items
            #note

            #[automatically_derived]
            impl #impl_generics #krate::__private::Named for #name #type_generics #where_clause {
                const NAME: &'static ::core::primitive::str = ::core::concat!(::core::module_path!(), "::", #label);
            }

            #[automatically_derived]
            unsafe impl #impl_generics #krate::Describe for #name #type_generics #where_clause {
                const TYPE: #krate::format::TypeRef = #reference;
                const NICHE: ::core::option::Option<#krate::__private::Niche> = #niche;
            }
        };
    })
}
