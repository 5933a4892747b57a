/* Lets C add entries to a set that Rust declares with `#[linkage::set(unsafe, section = "…")]`.
 *
 *     LINKAGE_ENTRY(shell_cmds, struct command)
 *     static const struct command help = { "help", run_help };
 *
 * Besides naming the section, it keeps the entry through the linker's garbage collection, and stops the
 * compiler from aligning a large entry further than Rust expects.
 */
#ifndef LINKAGE_H
#define LINKAGE_H

#if defined(_MSC_VER) && !defined(__clang__)
/* MSVC drops an unreferenced static, so leave `static` out. */
#define LINKAGE_TEXT(tokens) #tokens
#define LINKAGE_ENTRY(name, type) \
    __pragma(section(LINKAGE_TEXT(name##$b), read)) __declspec(allocate(LINKAGE_TEXT(name##$b)))
#else

#if defined(_MSC_VER)
#define LINKAGE_PLACE(name) section(#name "$b")
#elif defined(_WIN32)
#define LINKAGE_PLACE(name) section(".vectors$" #name "$b")
#elif defined(__APPLE__)
#define LINKAGE_PLACE(name) section("__DATA," #name ",regular,no_dead_strip")
#else
#define LINKAGE_PLACE(name) retain, section(#name)
#endif

#define LINKAGE_ENTRY(name, type) __attribute__((used, LINKAGE_PLACE(name), aligned(__alignof__(type))))
#endif

#endif
