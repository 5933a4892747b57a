//! The Rust that carries directives, notes and constructors into the object file.

use proc_macro2::TokenStream;
use quote::{ToTokens, quote};

use super::{Context, in_block, types};
use crate::identity::Site;
use crate::parse::Function;
use crate::target::{Anchor, Decoration, Notes, plain, readable};

/// The item that directives call `{target}`.
pub struct Aliased {
    pub path: TokenStream,
    /// Nothing, or the bytes of a function's arguments if C ends its symbol in their number.
    pub bytes: TokenStream,
}

impl Aliased {
    /// A static, or a function whose symbols are never decorated.
    pub fn plain(path: &dyn ToTokens) -> Self {
        Self {
            path: path.to_token_stream(),
            bytes: TokenStream::new(),
        }
    }

    /// `function`, which is at `path`. `owner` is the type whose method it is.
    pub fn function(
        cx: &Context,
        function: &Function,
        path: &dyn ToTokens,
        owner: Option<&TokenStream>,
    ) -> Self {
        let mut aliased = Self::plain(path);
        if cx.target.format.decoration(&function.abi_name()) == Decoration::ArgumentBytes {
            aliased.bytes = types::argument_bytes(function, owner);
        }
        aliased
    }

    /// How directives spell a symbol `name` for it.
    pub fn decorated(&self, name: &str) -> String {
        match self.bytes.is_empty() {
            true => name.to_owned(),
            false => format!("{name}@{{bytes}}"),
        }
    }

    pub fn operands(&self) -> TokenStream {
        let Self { path, bytes } = self;
        match bytes.is_empty() {
            true => quote!(target = sym #path),
            false => quote!(target = sym #path, bytes = const #bytes),
        }
    }
}

impl Context {
    /// Gives `template` to the assembler, in the object file that holds the items around this one.
    ///
    /// `global_asm!` cannot stand in a function or name its items, but a naked function can. rustc compiles
    /// every static and what it names, and the linker later drops both. The constant's value shows the
    /// dead-code lint that whatever the operands name is in use.
    pub fn directives(&self, template: &dyn ToTokens, operands: &TokenStream) -> TokenStream {
        quote! {
            const _: extern "C" fn() = {
                #[unsafe(naked)]
                extern "C" fn __linkage_directives() { ::core::arch::naked_asm!(#template, #operands) }
                static __LINKAGE_DIRECTIVES: extern "C" fn() = __linkage_directives;
                __linkage_directives
            };
        }
    }

    /// The same for a method. It is compiled with its type `owner`, which may be in another module, so the
    /// naked function becomes a method of that type too.
    pub fn directives_of(
        &self,
        owner: Option<&TokenStream>,
        template: &str,
        operands: &TokenStream,
    ) -> TokenStream {
        let Some(owner) = owner else {
            return self.directives(&template, operands);
        };
        let method = quote!(<#owner as __LinkageDirectives>::directives);
        quote! {
            const _: extern "C" fn() = {
                trait __LinkageDirectives { extern "C" fn directives(); }
                impl __LinkageDirectives for #owner {
                    #[unsafe(naked)]
                    extern "C" fn directives() { ::core::arch::naked_asm!(#template, #operands) }
                }
                // Nothing else is sure to make the linker load the type's object file.
                #[used]
                static __LINKAGE_DIRECTIVES: extern "C" fn() = #method;
                #method
            };
        }
    }

    /// Directives without operands, at most once in a block. They compile in a third of the time.
    ///
    /// The module lets `global_asm!` stand in a block, and there it gets no object file of its own.
    pub fn plain_directives(&self, text: &str) -> TokenStream {
        match self.target.has_assembler && !text.is_empty() {
            true => quote!(
                mod __linkage_directives {
                    ::core::arch::global_asm!(#text);
                }
            ),
            false => TokenStream::new(),
        }
    }

    /// Directives about `{target}` that come after all of [`Self::directives`] in the same object file, since
    /// an ordinary function's body comes after all top-level assembly. Naming the target there too keeps the
    /// optimiser from moving it.
    pub fn late_directives(&self, template: &str, target: &Aliased) -> TokenStream {
        let (operands, target) = (target.operands(), &target.path);
        let early = self.directives(&"/* {} {} */", &quote!(sym __linkage_late, sym #target));
        in_block(&quote! {
            extern "C" fn __linkage_late() {
                // SAFETY: there is no instruction.
                unsafe { ::core::arch::asm!(#template, #operands, options(nomem, nostack, preserves_flags)) }
            }
            #early
        })
    }

    /// Defines the symbol `name`, so that a second claim of it fails the build with a message that holds it.
    /// It takes the place of [`Self::plain_directives`] in its block.
    pub fn claim(&self, name: &str) -> TokenStream {
        match self.target.has_assembler {
            true => self.plain_directives(&self.target.format.claim(name)),
            false => in_block(&quote! {
                #[unsafe(export_name = #name)]
                static __LINKAGE_CLAIM: ::core::primitive::u8 = 0;
            }),
        }
    }

    /// The same for a name that only a crate of the same identity could also claim.
    pub fn claim_against_twin(&self, name: &str) -> TokenStream {
        match self.target.has_assembler {
            true => self.plain_directives(&self.target.format.claim_against_twin(name)),
            false => self.claim(name),
        }
    }

    /// Claims a map's literal key. Only an assembler takes a name that reads as a sentence.
    pub fn claim_key(&self, key: &str, set: &str, id: &str) -> TokenStream {
        self.claim(&match self.target.has_assembler {
            true => format!(
                "linkage: the key '{}' is registered twice in {set} {id}",
                readable(key)
            ),
            false => format!(
                "linkage.key.{}.is_registered_twice_in.{}.{id}",
                plain(key),
                plain(set)
            ),
        })
    }

    /// Gives `target` a second, hidden symbol. rustc exports all that it names itself.
    pub fn hidden_alias(
        &self,
        owner: Option<&TokenStream>,
        name: &str,
        target: &Aliased,
    ) -> TokenStream {
        let format = &self.target.format;
        // Under fat LTO a second alias of one name would replace the first without a word.
        let claim = format.claim_against_twin(&format!(
            "linkage.two_items_have_the_symbol.{}",
            plain(name)
        ));
        let name = target.decorated(name);
        let template = self.target.alias(&name) + &format.hidden(&name) + &claim;
        let (alias, load) = (
            self.directives_of(owner, &template, &target.operands()),
            load_object(),
        );
        quote!(#alias #load)
    }

    /// Leaves a text note of `kind` about the item `label`, for `linkage list` and the debugger scripts. It
    /// also makes the linker load this object file.
    pub fn note(&self, kind: &str, label: &str, fields: &str) -> TokenStream {
        let (before, after) = (format!("linkage1 {kind} "), format!("::{label} {fields}"));
        let after = after.trim_end();
        let text = quote!(#before, ::core::module_path!(), #after);
        match self.target.format.notes() {
            Notes::Loaded(section) => {
                let keep = self.keep(&quote!(&raw const __LINKAGE_NOTE));
                in_block(&quote! {
                    const __LINKAGE_TEXT: &[::core::primitive::u8] = ::core::concat!(#text, "\0").as_bytes();
                    #[used]
                    #[unsafe(link_section = #section)]
                    static __LINKAGE_NOTE: [::core::primitive::u8; __LINKAGE_TEXT.len()] =
                        *__LINKAGE_TEXT.first_chunk().unwrap();
                    #keep
                })
            }
            Notes::Unloaded(section) if self.target.has_assembler => {
                let start = format!(".pushsection {section},\"R\",%progbits\n.asciz \"");
                let template = quote!(::core::concat!(#start, #text, "\"\n.popsection"));
                let (note, load) = (
                    self.directives(&template, &TokenStream::new()),
                    load_object(),
                );
                quote!(#note #load)
            }
            Notes::Unloaded(_) => load_object(),
            Notes::None => TokenStream::new(),
        }
    }

    /// Keeps the static at `address`, on a format where `#[used]` is not enough.
    pub fn keep(&self, address: &dyn ToTokens) -> Option<TokenStream> {
        let (private, section) = (&self.private, self.target.format.keep_section()?);
        Some(in_block(&quote! {
            #[used]
            #[unsafe(link_section = #section)]
            static __LINKAGE_KEEP: #private::Address = #private::Address(#address as *const ());
        }))
    }

    /// Keeps the item at `address`, which cannot take `#[used]` itself, through a static that can.
    pub fn retain_address(&self, address: &dyn ToTokens, label: String) -> TokenStream {
        let (private, retain) = (&self.private, self.retain(&quote!(__LINKAGE_USED), label));
        quote! {
            #[used]
            static __LINKAGE_USED: #private::Address = #private::Address(#address as *const ());
            #retain
        }
    }

    /// What a static needs besides `#[used]` to be in every program that its crate is.
    pub fn retain(&self, name: &dyn ToTokens, label: String) -> TokenStream {
        let (keep, anchor) = (
            self.keep(&quote!(&raw const #name)),
            self.target
                .format
                .anchor()
                .and_then(|_| self.anchor(&Site::named(label))),
        );
        quote!(#keep #anchor)
    }

    /// Makes wasm-ld load this object file from its rlib. `#[used]` does not, so the file's constructors
    /// would be lost; an export does.
    pub fn anchor(&self, site: &Site) -> Option<TokenStream> {
        self.export_anchor(&site.needed_anchor()?)
    }

    /// That export. `unique` is the anchor of a [`Site`].
    pub fn export_anchor(&self, unique: &dyn ToTokens) -> Option<TokenStream> {
        let (prefix, item) = match self.target.format.anchor()? {
            Anchor::Static => (
                "linkage:",
                quote!(
                    static __LINKAGE_ANCHOR: ::core::primitive::u8 = 0;
                ),
            ),
            Anchor::Function => (
                "linkage_",
                quote!(
                    extern "C" fn __linkage_anchor() {}
                ),
            ),
        };
        Some(in_block(
            &quote!(#[unsafe(export_name = ::core::concat!(#prefix, #unique))] #item),
        ))
    }

    /// Runs `body` before any init function.
    pub fn early(&self, body: &TokenStream) -> TokenStream {
        match self.target.early_section() {
            Ok(section) => hook(section, body),
            Err(reason) => quote!(::core::compile_error!(#reason);),
        }
    }
}

/// Makes the linker load this object file, though rustc knows none of the symbols that it is wanted for.
/// GNU ld would not come back to it for a reference from later on its command line.
pub fn load_object() -> TokenStream {
    in_block(&quote!(
        #[used]
        static __LINKAGE_ANCHOR: () = ();
    ))
}

/// Puts a pointer to `function` in `section`, which the loader calls through.
pub fn hook_to(section: &str, function: &dyn ToTokens) -> TokenStream {
    quote! {
        #[used]
        #[unsafe(link_section = #section)]
        static __LINKAGE_HOOK: extern "C" fn() = #function;
    }
}

/// The same, for a new function of `body`.
pub fn hook(section: &str, body: &TokenStream) -> TokenStream {
    let pointer = hook_to(section, &quote!(__linkage_hook));
    in_block(&quote!(extern "C" fn __linkage_hook() { #body } #pointer))
}
