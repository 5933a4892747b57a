//! Marks where a set's entries are.

use proc_macro2::{Span, TokenStream};
use quote::{ToTokens, quote};

use super::{Context, ident};
use crate::identity::Identity;
use crate::target::{Edges, Layout, Markers, Place};

/// Where a set's entries are: the items that mark that, and two expressions over them.
#[derive(Default)]
pub struct Storage {
    pub items: TokenStream,
    /// A `Bounds`.
    pub bounds: TokenStream,
    /// A `Storage`, if constructors gather the entries.
    pub registry: Option<TokenStream>,
    pub directives: String,
    /// What the directives take. Only [`Storage::marked`] has any.
    pub operands: TokenStream,
    /// The start, the stop and the two markers around them, as assembly spells them. Only [`Storage::marked`] has any.
    pub symbols: Vec<String>,
}

impl Storage {
    /// `stored` is the type of what the section holds.
    pub fn new(cx: &Context, place: &Place, stored: &TokenStream) -> Self {
        let (krate, private) = (&cx.krate, &cx.private);
        if !cx.target.gathers_by_constructor(place) {
            return Self::in_section(cx, &cx.target.format.layout(place), stored);
        }
        // An image without init functions must not gain a constructor; one with them has triggers.
        let (new, open) = match place {
            Place::Routines(_) => (ident("opened"), None),
            // Each crate that uses a registry opens it.
            Place::Submitted => (ident("new"), None),
            _ => (
                ident("new"),
                Some(cx.early(&quote!(__LINKAGE_REGISTRY.open()))),
            ),
        };
        Self {
            items: quote!(static __LINKAGE_REGISTRY: #private::Registry = #private::Registry::#new(); #open),
            bounds: quote!(#krate::format::Bounds::NONE),
            registry: Some(quote!(#private::Storage::Registry(&raw const __LINKAGE_REGISTRY))),
            ..Self::default()
        }
    }

    /// The same, with markers that assembly defines where it can. Their symbols hold `id`.
    pub fn marked(
        cx: &Context,
        place: &Place,
        stored: &TokenStream,
        id: &str,
        has_records: bool,
    ) -> Self {
        let (krate, format) = (&cx.krate, &cx.target.format);
        let layout = format.layout(place);
        let markers = format
            .markers(place, id, has_records)
            .filter(|_| cx.target.has_assembler && !cx.target.is_portable);
        let (
            Some(Markers {
                directives,
                inside,
                around,
            }),
            Edges::Symbols(start, stop),
        ) = (markers, layout.edges)
        else {
            return Self::new(cx, place, stored);
        };
        let [before, after] = match around {
            Some(around) => around.map(Some),
            // A set in flash holds only its bounds and these two, and something must keep the marker.
            None => [None, cx.target.runs_from_flash.then(|| inside.clone())],
        };
        let symbols = [Some(start), Some(stop), Some(inside), before, after];
        let (mut declarations, mut addresses) = (TokenStream::new(), TokenStream::new());
        for (symbol, name) in symbols
            .iter()
            .zip(["START", "STOP", "INSIDE", "BEFORE", "AFTER"])
        {
            let name = ident(&format!("__LINKAGE_{name}"));
            match symbol {
                Some(symbol) => {
                    quote!(#[link_name = #symbol] static #name: ();).to_tokens(&mut declarations);
                    quote!(&raw const #name,).to_tokens(&mut addresses);
                }
                None => quote!(::core::ptr::null(),).to_tokens(&mut addresses),
            }
        }
        let spelt = |index: usize| {
            symbols[index]
                .as_ref()
                .map_or("0".to_owned(), |symbol| format.symbol(symbol))
        };
        Self {
            items: quote!(unsafe extern "Rust" { #declarations }),
            bounds: quote!(#krate::format::Bounds::of_symbols([#addresses])),
            registry: None,
            directives: layout.directives + &directives,
            operands: quote!(align = const ::core::mem::align_of::<#stored>()),
            symbols: [0, 1, 3, 4].map(spelt).into(),
        }
    }

    /// A `Storage`.
    pub fn value(&self, cx: &Context) -> TokenStream {
        let (private, bounds) = (&cx.private, &self.bounds);
        self.registry
            .clone()
            .unwrap_or_else(|| quote!(#private::Storage::section(#bounds)))
    }

    /// That of a table that all crates add to. On bare metal each crate that asks gets markers of its own.
    pub fn of_table(cx: &Context, place: &Place, stored: &TokenStream) -> Self {
        match cx.target.runs_from_flash {
            true => {
                let id = Identity::of_text("table", &place.name(), Span::call_site());
                Self::marked(cx, place, stored, &id.text(), true)
            }
            false => Self::new(cx, place, stored),
        }
    }

    /// Its items and its directives. They need a block of their own.
    pub fn definitions(&self, cx: &Context) -> TokenStream {
        let (items, directives) = match self.operands.is_empty() {
            true => (&self.items, cx.plain_directives(&self.directives)),
            false => (&self.items, cx.directives(&self.directives, &self.operands)),
        };
        quote!(#items #directives)
    }

    pub fn in_section(cx: &Context, layout: &Layout, stored: &TokenStream) -> Self {
        let (krate, private) = (&cx.krate, &cx.private);
        let marker = |section: &str, ty: &TokenStream| marker(cx, section, ty);
        let (mut items, mut directives) = (TokenStream::new(), layout.directives.clone());
        let mut fields = TokenStream::new();
        let mut field = |name, value: TokenStream| {
            let name = ident(name);
            quote!(#name: #value,).to_tokens(&mut fields);
        };

        let (section, empty) = (
            layout.entries.as_deref().unwrap_or_default(),
            quote!(#private::EmptyMarker<#stored>),
        );
        let (start, stop) = match &layout.edges {
            Edges::Symbols(start, stop) => {
                items = quote! {
                    unsafe extern "Rust" {
                        #[link_name = #start]
                        static __LINKAGE_START: ();
                        #[link_name = #stop]
                        static __LINKAGE_STOP: ();
                    }
                };
                (
                    quote!(&raw const __LINKAGE_START as _),
                    quote!(&raw const __LINKAGE_STOP as _),
                )
            }
            Edges::Markers(first, last) => {
                // A second pair of markers would be read as entries.
                directives += &cx
                    .target
                    .format
                    .claim(&format!("linkage.two_sets_over_one_section.{section}"));
                let whole = quote!(#private::Marker<#stored>);
                let first = marker(first, &whole);
                items = quote!(const __LINKAGE_FIRST: *const #stored = #first;);
                (
                    quote!(__LINKAGE_FIRST.wrapping_add(1) as _),
                    marker(last, &whole),
                )
            }
            Edges::None => (quote!(::core::ptr::null()), quote!(::core::ptr::null())),
        };
        field(
            // A set in flash has no `marker`, and something must keep the empty entry.
            if cx.target.runs_from_flash {
                "half_stop"
            } else {
                "marker"
            },
            if layout.needs_empty_entry {
                marker(section, &empty)
            } else {
                start.clone()
            },
        );
        field("start", start);
        field("stop", stop);
        if let Some([before, after]) = &layout.halves {
            field("half_start", marker(before, &empty));
            field("half_stop", marker(after, &empty));
        }
        if let Some([first, _, last]) = &layout.tally {
            let byte = quote!(#private::Marker<::core::primitive::u8>);
            field("tally_start", marker(first, &byte));
            field("tally_stop", marker(last, &byte));
        }
        if layout.halves.is_some() || layout.tally.is_some() {
            items.extend(quote!(static __LINKAGE_CACHE: #private::Cache = #private::EMPTY_CACHE;));
            field("cache", quote!(&raw const __LINKAGE_CACHE));
        }
        let bounds = quote!(#krate::format::Bounds { #fields ..#krate::format::Bounds::NONE });
        Self {
            items,
            bounds,
            directives,
            ..Self::default()
        }
    }
}

/// The address of a new marker of type `ty` in `section`. `linkage check` knows a marker by its name.
pub fn marker(cx: &Context, section: &str, ty: &TokenStream) -> TokenStream {
    let private = &cx.private;
    quote!({
        #[unsafe(link_section = #section)]
        static __LINKAGE_MARKER: #ty = #private::Marker::ZEROED;
        &raw const __LINKAGE_MARKER as _
    })
}
