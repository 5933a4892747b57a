//! Names that are unique within a program, and the same wherever its sources lie.

use std::env;
use std::path::Path;
use std::sync::atomic::{AtomicU32, Ordering};

use proc_macro2::{Ident, Literal, TokenStream};
use quote::quote;

/// Rises with each call while a crate is compiled. It tells apart what one span expands to twice.
pub fn ordinal() -> u32 {
    static NEXT: AtomicU32 = AtomicU32::new(0);
    NEXT.fetch_add(1, Ordering::Relaxed)
}

/// What Cargo says of the crate being compiled. Without Cargo it is empty.
pub fn cargo(variable: &str) -> String {
    env::var(variable).unwrap_or_default()
}

/// The package and version. A binary may have its library's crate name, so it is marked.
fn package() -> String {
    let binary = env::var_os("CARGO_BIN_NAME").map_or("", |_| "+bin");
    let (name, version) = (cargo("CARGO_PKG_NAME"), cargo("CARGO_PKG_VERSION"));
    format!("{name}@{version}{binary}")
}

/// `("package@version" ordinal)`: with the module path, it is unique to this macro call.
pub fn site() -> TokenStream {
    site_of(ordinal())
}

/// The [`site`] of a call that has drawn its ordinal.
pub fn site_of(ordinal: u32) -> TokenStream {
    let (package, ordinal) = (package(), Literal::u32_unsuffixed(ordinal));
    quote!((#package #ordinal))
}

/// Differs between compilers, as the identity of a standard type does. The compiler that runs a macro
/// also built it.
pub fn compiler() -> String {
    let id = std::any::TypeId::of::<std::cmp::Ordering>();
    Identity::hash(&[&format!("{id:?}")]).text()
}

/// The hash of a declaration.
#[derive(Clone, Copy)]
pub struct Identity(pub u64);

impl Identity {
    /// 64-bit FNV-1a over the parts, each followed by a NUL.
    pub fn hash(parts: &[&str]) -> Self {
        let mut hash = 0xcbf2_9ce4_8422_2325;
        for part in parts {
            for byte in format!("{part}\0").bytes() {
                hash = (hash ^ u64::from(byte)).wrapping_mul(0x0100_0000_01b3);
            }
        }
        Self(hash)
    }

    /// The identity of the item that the current macro call declares. Only the file's own name counts,
    /// since its directory depends on the checkout.
    pub fn of(name: &Ident) -> Self {
        let call = proc_macro::Span::call_site();
        let file = call.file();
        let file = Path::new(&file).file_name().unwrap_or_default();
        Self::hash(&[
            &package(),
            &cargo("CARGO_CRATE_NAME"),
            &file.to_string_lossy(),
            &format!("{name}:{}:{}:{}", call.line(), call.column(), ordinal()),
        ])
    }

    /// Expands for either value of `cfg(test)`: a crate's unit tests may link the crate a second time.
    pub fn per_build(
        self,
        krate: &TokenStream,
        expand: &dyn Fn(Self) -> TokenStream,
    ) -> TokenStream {
        let (plain, test) = (expand(self), expand(Self::hash(&[&self.text(), "test"])));
        quote! {
            #[cfg(not(test))]
            #krate::__items! { #plain }
            #[cfg(test)]
            #krate::__items! { #test }
        }
    }

    /// Ten base-36 digits, which leaves room for a prefix in a Mach-O section's name.
    pub fn text(self) -> String {
        let digit = |place| char::from_digit((self.0 / 36_u64.pow(place) % 36) as u32, 36);
        (0..10).filter_map(digit).collect()
    }

    pub fn number(self) -> Literal {
        Literal::u64_unsuffixed(self.0)
    }
}
