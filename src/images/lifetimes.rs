//! Proves from a description alone that a signature hides no lifetime. That serves where the compiler did
//! not vouch for it, as in an image whose linkage had no [`flags::LIFETIMES_SHOWN`](crate::format::flags).

use super::compare::{described, items};
use super::text;
use crate::format::{Shape, Type};

/// Each `&` that is spelt makes one reference. If the types hold no more lifetimes, no path has any.
pub(super) fn are_all_references(function: &Type) -> bool {
    held(function) == references(text(&function.name))
}

pub(super) fn has_parameters(ty: &Type) -> bool {
    matches!(ty.shape, Shape::Struct | Shape::Enum) && ty.length != 0
}

/// How many lifetimes `ty` has. A struct's or enum's own parameters count as one.
fn held(ty: &Type) -> usize {
    let is_reference = matches!(
        ty.shape,
        Shape::Str | Shape::CStr | Shape::Slice | Shape::Reference
    );
    let fields = match ty.shape {
        Shape::Tuple => items(&ty.fields),
        _ => &[],
    };
    let parts = fields.iter().map(|field| &field.description);
    let parts = parts.chain(items(&ty.arguments));
    let within: usize = parts.filter_map(|&part| described(part)).map(held).sum();
    usize::from(is_reference || has_parameters(ty)) + within
}

/// How many references `signature` is sure to have. An alias may drop those among its arguments, and the
/// count ends at a macro or an expression, where `&` and `>` may mean anything.
fn references(signature: &str) -> usize {
    let (mut count, mut depth, bytes) = (0, 0_usize, signature.as_bytes());
    for (at, byte) in bytes.iter().enumerate() {
        let (before, after) = (&bytes[..at], &bytes[at + 1..]);
        let is_plain_length = || {
            let mut length = after.iter().take_while(|&&byte| byte != b']');
            length.all(|byte| byte.is_ascii_alphanumeric() || b" _:".contains(byte))
        };
        match byte {
            b'&' if depth == 0 => count += 1,
            b'<' => depth += 1,
            b'>' if !before.ends_with(b"-") => depth = depth.saturating_sub(1),
            b'!' | b'#' | b'{' => break,
            b';' if !is_plain_length() => break,
            b'\'' if matches!(after, [b'\\', ..] | [_, b'\'', ..]) => break,
            _ => {}
        }
    }
    count
}

#[cfg(test)]
mod tests {
    use super::references;

    #[test]
    fn only_sure_references_count() {
        let counts = [
            ("fn(&str, &mut [&u8; 4]) -> &'static str", 4),
            ("for<'a> extern \"C\" fn(fn(&'a u8) -> u8, &&u8) -> !", 3),
            ("fn(Alias<fn() -> &'static u8, &u8>, &u8)", 1),
            ("fn(&u8, hide!(&u8))", 1),
            ("fn([u8; 1 & 1])", 0),
            ("fn(Alias<'>', &u8>)", 0),
            ("fn(Alias<{ 2 > 1 }, &u8>)", 0),
        ];
        for (signature, count) in counts {
            assert_eq!(references(signature), count, "{signature}");
        }
    }
}
