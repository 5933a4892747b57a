//! What each object format makes of a section's name.

use proc_macro2::{Ident, Span, TokenStream};
use quote::{quote, quote_spanned};
use syn::LitStr;

use super::Request;
use crate::errors::{Errors, deferred};
use crate::identity::Identity;
use crate::syntax::{Static, mentions};

/// What the toolchain does with a section.
#[derive(Clone, Copy, PartialEq)]
enum Role {
    /// It interprets the contents.
    Reserved,
    Code,
    ReadOnly,
    Data,
    /// Nothing gives it its initial values.
    Uninitialised,
    Custom,
    /// A name of the user's own, which start-up code does not know.
    CustomInFlash,
    /// A name of the user's own, in a segment that cannot be executed.
    CustomData,
    /// A name of the user's own, in a segment that cannot be written.
    CustomInText,
}

/// A name's role, or why the format cannot have it.
type Verdict = Result<Role, &'static str>;

/// Refuses what is a name in no format.
pub fn check_syntax(section: &LitStr, errors: &mut Errors) -> bool {
    let name = section.value();
    let is_plain = |letter: char| letter.is_ascii_graphic() && !"\"\\{};#".contains(letter);
    let valid = !name.is_empty() && name.chars().all(is_plain);
    if !valid {
        errors.at(
            section,
            "a section's name is printable ASCII without spaces or quotes, such as \"boot_params\"",
        );
    }
    valid
}

/// Whether `name` is one of `families`, or a part of one. A final `*` matches any ending.
fn is_in(name: &str, separator: char, families: &str) -> bool {
    families
        .split_whitespace()
        .any(|family| match family.strip_suffix('*') {
            Some(prefix) => name.starts_with(prefix),
            None => name
                .strip_prefix(family)
                .is_some_and(|rest| rest.is_empty() || rest.starts_with(separator)),
        })
}

fn elf(name: &str, custom: Role) -> Verdict {
    const RESERVED: &str = ".init_array* .fini_array* .preinit_array* .ctors .dtors .init .fini .jcr .tdata .tbss \
        .got .plt .iplt .igot .toc .dynamic .dynsym .dynstr .dynbss .interp .hash .gnu* .rel .rela .relr .eh_frame* \
        .gcc_except_table .ARM .symtab .strtab .shstrtab .debug* .zdebug* .stab* .comment .note* .rustc .llvm* \
        __llvm* __libc_* .vector_table .vectors .isr_vector .trap .stack .heap linkage_* .linkage";
    let is = |families| is_in(name, '.', families);
    Ok(match () {
        () if name.contains(',') => {
            return Err(
                "this is a Mach-O name, and the target is ELF; choose a name for each with `cfg_attr`",
            );
        }
        () if is(RESERVED) => Role::Reserved,
        () if is(".text .ltext") => Role::Code,
        () if is(".rodata .rodata1 .srodata .lrodata") || name.contains(".rel.ro") => {
            Role::ReadOnly
        }
        // The assembler refuses a value in `.bss` that is not all zeros.
        () if is(".data .bss") => Role::Data,
        // Start-up code in flash need not know these.
        () if is(".data1 .sdata .ldata .sbss") && custom == Role::Custom => Role::Data,
        () if is(".noinit .uninit .lbss") => Role::Uninitialised,
        () => custom,
    })
}

fn coff(name: &str) -> Verdict {
    const RESERVED: &str = ".CRT .tls .ctors* .dtors* .idata .edata .didat .pdata .xdata .sxdata .reloc .rsrc \
        .drectve .debug* .eh_fram* .gfids .giats .00cfg .init .fini .vectors .lk*";
    let is = |families| is_in(name, '$', families);
    Ok(match () {
        () if name.contains(',') => {
            return Err(
                "this is a Mach-O name, and the target is COFF; choose a name for each with `cfg_attr`",
            );
        }
        () if name
            .split('$')
            .next()
            .is_some_and(|output| output.len() > 8) =>
        {
            return Err(
                "a Windows image keeps only 8 bytes of a section's name, up to any `$`; choose a shorter one for this target with `cfg_attr`",
            );
        }
        () if is(RESERVED) => Role::Reserved,
        () if is(".text") => Role::Code,
        () if is(".rdata") => Role::ReadOnly,
        () if is(".data") => Role::Data,
        () if is(".bss") => Role::Uninitialised,
        () => Role::Custom,
    })
}

/// What gives an item an input section of its own on COFF, within the named output section. In one object
/// file LLVM gives a section the flags of its first item, which could leave a later one read-only.
pub fn coff_suffix(section: &LitStr) -> Option<String> {
    let name = section.value();
    let separator = if name.contains('$') { "." } else { "$." };
    let id = Identity::of(&Ident::new("section", Span::call_site()));
    coff(&name)
        .is_ok_and(|role| role != Role::Reserved)
        .then(|| format!("{separator}{}", id.text()))
}

fn macho(name: &str) -> Verdict {
    const RESERVED_SEGMENTS: &str = "__PAGEZERO __LINKEDIT __DWARF __LLVM* __LD __OBJC __IMPORT";
    const RESERVED: &str = "__mod_init_func __mod_term_func __init_offsets __thread_* __got __auth_* __la_symbol_ptr \
        __nl_symbol_ptr __stub* __unwind_info __eh_frame __gcc_except_tab __objc_* __swift* __interpose __cstring \
        __cfstring __ustring __literal* __llvm* __linkage_*";
    let mut parts = name.split(',');
    let fits = |part: &&str| (1..=16).contains(&part.len());
    let (Some(segment), Some(section)) = (parts.next().filter(fits), parts.next().filter(fits))
    else {
        return Err(
            "a Mach-O section is \"SEGMENT,section\", each of at most 16 bytes, such as \"__DATA,__params\"; choose a name for this target with `cfg_attr`",
        );
    };
    let (kind, attributes) = (parts.next(), parts.next().unwrap_or_default());
    Ok(match segment {
        _ if is_in(segment, ',', RESERVED_SEGMENTS) || is_in(section, ',', RESERVED) => {
            Role::Reserved
        }
        _ if kind.is_some_and(|kind| kind != "regular") || attributes.contains("debug") => {
            Role::Reserved
        }
        _ if matches!(section, "__bss" | "__common") => Role::Uninitialised,
        "__TEXT" if section == "__text" || attributes.contains("instructions") => Role::Code,
        "__TEXT" if section == "__const" => Role::ReadOnly,
        "__TEXT" => Role::CustomInText,
        "__DATA_CONST" | "__AUTH_CONST" => Role::ReadOnly,
        _ if section == "__const" => Role::ReadOnly,
        _ => Role::CustomData,
    })
}

/// The checks for every format, of which the target's takes effect. `item` is `None` for a function.
pub fn checks(request: &Request, item: Option<&Static>) -> Option<TokenStream> {
    let (krate, section) = (&request.krate, request.section.as_ref()?);
    let name = section.value();
    let wasm =
        Err("wasm has no sections in memory; leave `section` out for this target with `cfg_attr`");
    let verdicts = [
        elf(&name, Role::Custom),
        elf(&name, Role::CustomInFlash),
        coff(&name),
        macho(&name),
        wasm,
    ];
    let [elf, bare, coff, macho, wasm] = verdicts.map(|verdict| match verdict {
        Err(reason) => Some(deferred(section, reason)),
        Ok(_) if request.vouched => None,
        Ok(role) => check_role(request, section, role, item),
    });
    Some(
        quote!(#krate::__by_format! { elf { #elf } bare { #bare } coff { #coff } macho { #macho } wasm { #wasm } }),
    )
}

fn check_role(
    request: &Request,
    section: &LitStr,
    role: Role,
    item: Option<&Static>,
) -> Option<TokenStream> {
    let krate = &request.krate;
    let refuse = |reason| {
        Some(deferred(
            section,
            format!("{reason}; choose another section, or add `unsafe` to vouch for this one"),
        ))
    };
    if role == Role::Reserved {
        return refuse(
            "the loader or toolchain gives this section a meaning that the item could break",
        );
    }
    let Some(Static {
        attributes,
        mutability,
        name,
        ty,
        ..
    }) = item
    else {
        let runs = matches!(
            role,
            Role::Code | Role::Custom | Role::CustomInFlash | Role::CustomInText
        );
        return if runs {
            None
        } else {
            refuse("this section holds data, so a function in it may not be executable")
        };
    };
    let at_section = section.span().resolved_at(Span::call_site());
    // The address ties the copy of the type to the static. In a constant that has a name and is never
    // used, it does not hide the static from the dead-code lint.
    let allow = attributes.allow_deprecated();
    let apart = |check| quote!(#allow const _: () = { #check };);
    let uninitialised = apart(quote! {
        const __LINKAGE_CHECK: () = #krate::__private::uninitialised::<#ty>(&raw const #name);
    });
    let read_only = apart(quote_spanned! {at_section=>
        #krate::__a_static_with_interior_mutability_needs_unsafe_to_go_in_this_section! { #name: #ty }
    });
    match role {
        Role::Code => {
            refuse("this section holds code, and data in it may be unreadable or make it writable")
        }
        Role::ReadOnly | Role::CustomInText if mutability.is_some() => {
            refuse("this section is read-only, so writing to the static would fault")
        }
        Role::ReadOnly if request.weak.is_some() => {
            let refusal = refuse(
                "on this target an override is written over the default, and this section is read-only",
            );
            Some(quote!(#read_only #krate::__unless_weak_symbols! { #refusal }))
        }
        Role::Uninitialised => Some(uninitialised),
        Role::CustomInFlash if mutability.is_some() || mentions(ty, &["MaybeUninit"]).is_some() => {
            Some(uninitialised)
        }
        Role::ReadOnly | Role::CustomInText | Role::CustomInFlash => Some(read_only),
        _ => None,
    }
}
