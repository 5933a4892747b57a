/* Lets C add entries to a set that Rust declares with `#[linkage::set(unsafe, section = "…")]`.
 *
 *     LINKAGE_ENTRY(shell_cmds, struct command)
 *     LINKAGE_PRIVATE const struct command help = { "help", run_help };
 *
 * Besides naming the section, it keeps the entry through the linker's garbage collection, and stops the
 * compiler from aligning a large entry further than Rust expects.
 */
#ifndef LINKAGE_H
#define LINKAGE_H

#if defined(_MSC_VER) && !defined(__clang__)
/* MSVC drops an unreferenced static. */
#define LINKAGE_PRIVATE
#define LINKAGE_TEXT(tokens) #tokens
#define LINKAGE_ENTRY(name, type) \
    __pragma(section(LINKAGE_TEXT(name##$b), read, write)) __declspec(allocate(LINKAGE_TEXT(name##$b)))
#else
#define LINKAGE_PRIVATE static

#if defined(_MSC_VER)
/* lld-link keeps sections of one name apart if their flags differ, so every entry's is writable. */
#define LINKAGE_OPEN(name) __asm__(".pushsection " #name "$b,\"dw\"\n.popsection");
#else
#define LINKAGE_OPEN(name)
#endif

#if defined(_MSC_VER)
#define LINKAGE_PLACE(name) section(#name "$b")
#elif defined(_WIN32)
#define LINKAGE_PLACE(name) section(".vectors$" #name "$b")
#elif defined(__APPLE__)
#define LINKAGE_PLACE(name) section("__DATA," #name ",regular,no_dead_strip")
#else
#define LINKAGE_PLACE(name) retain, section(#name)
#endif

#define LINKAGE_ENTRY(name, type) \
    LINKAGE_OPEN(name) __attribute__((used, LINKAGE_PLACE(name), aligned(__alignof__(type))))
#endif

#endif
