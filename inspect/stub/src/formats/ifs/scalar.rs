//! Quotes YAML scalars. No emitter library makes the same choices as llvm-ifs, whose text ours must equal.

use std::fmt::Write;

use crate::Dialect;

/// Where a scalar stands.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Context {
    /// Alone on its line.
    Block,
    /// Between braces or brackets, where a bare comma would end it.
    Flow,
}

/// Appends `text`, with the least quoting that keeps it one string.
pub(crate) fn push(out: &mut String, text: &str, context: Context, dialect: Dialect) {
    if is_identifier(text) && !resembles_another_type(text) {
        out.push_str(text);
        return;
    }
    // llvm-ifs leaves tabs as they are, and commas too, even where it then cannot read them.
    let bare_tab = dialect == Dialect::Llvm;
    let bare_comma = dialect == Dialect::Llvm && context == Context::Block;
    let is_ordinary = |byte| matches!(byte, b' '..=b'~') || (byte == b'\t' && bare_tab);
    let is_bare =
        |byte| is_identifier_byte(byte) || b"-^ \t".contains(&byte) || (byte == b',' && bare_comma);

    if !text.bytes().all(is_ordinary) {
        push_double_quoted(out, text, dialect);
    } else if text.bytes().all(is_bare)
        && !text.starts_with([' ', '\t', '-', ','])
        && !text.ends_with([' ', '\t'])
        && !resembles_another_type(text)
    {
        out.push_str(text);
    } else {
        out.push('\'');
        out.push_str(&text.replace('\'', "''"));
        out.push('\'');
    }
}

fn is_identifier_byte(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() | (byte == b'_') | (byte == b'.')
}

/// The common case. With no early exit, the loop is vectorised.
pub(super) fn is_identifier(text: &str) -> bool {
    text.bytes()
        .fold(true, |all, byte| all & is_identifier_byte(byte))
}

/// Whether YAML 1.2's core schema takes the bare text for null, a boolean or a number.
fn resembles_another_type(text: &str) -> bool {
    let digits = |digits: &str, radix| {
        !digits.is_empty() && digits.chars().all(|digit| digit.is_digit(radix))
    };
    match text {
        "" | "null" | "Null" | "NULL" => true,
        "true" | "True" | "TRUE" | "false" | "False" | "FALSE" => true,
        ".inf" | ".Inf" | ".INF" | ".nan" | ".NaN" | ".NAN" => true,
        _ if !text.starts_with(|first: char| first.is_ascii_digit() || first == '.') => false,
        _ => {
            text.parse::<f64>().is_ok()
                || text.strip_prefix("0x").is_some_and(|it| digits(it, 16))
                || text.strip_prefix("0o").is_some_and(|it| digits(it, 8))
        }
    }
}

fn push_double_quoted(out: &mut String, text: &str, dialect: Dialect) {
    out.push('"');
    for character in text.chars() {
        let code = u32::from(character);
        // Writing to a `String` cannot fail.
        let _ = match short_escape(character) {
            Some(letter) => write!(out, "\\{letter}"),
            None if is_visible(character) => out.write_char(character),
            None if dialect == Dialect::Llvm && matches!(character, '\x7f' | '\u{ad}') => {
                out.write_char(character)
            }
            None if code <= 0xff => write!(out, "\\x{code:02X}"),
            None if code <= 0xffff => write!(out, "\\u{code:04X}"),
            None => write!(out, "\\U{code:08X}"),
        };
    }
    out.push('"');
}

fn short_escape(character: char) -> Option<char> {
    Some(match character {
        '"' | '\\' => character,
        '\0' => '0',
        '\x07' => 'a',
        '\x08' => 'b',
        '\t' => 't',
        '\n' => 'n',
        '\x0b' => 'v',
        '\x0c' => 'f',
        '\r' => 'r',
        '\x1b' => 'e',
        '\u{85}' => 'N',
        '\u{a0}' => '_',
        '\u{2028}' => 'L',
        '\u{2029}' => 'P',
        _ => return None,
    })
}

/// Whether it is a letter, mark, number, punctuation, symbol or space.
fn is_visible(character: char) -> bool {
    if character.is_ascii() {
        return !character.is_ascii_control();
    }
    // The standard library's table of printable characters is reached only through `escape_debug`.
    // That escapes a combining mark at the start of a string, so a letter goes in front.
    character.is_whitespace() || String::from_iter(['a', character]).escape_debug().count() == 2
}
