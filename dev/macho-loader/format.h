/* The parts of 64-bit Mach-O that the loader reads, with the constants' names from Apple's headers. */
#pragma once

#include <stdint.h>

#define MH_MAGIC_64 0xfeedfacfu

#if defined __x86_64__
#define OWN_CPU_TYPE 0x01000007
#elif defined __aarch64__
#define OWN_CPU_TYPE 0x0100000c
#endif

struct header {
    uint32_t magic, cpu_type, cpu_subtype, file_type, command_count, commands_size, flags, reserved;
};

#define LC_SYMTAB 0x02u
#define LC_SEGMENT_64 0x19u
#define LC_DYLD_INFO_ONLY 0x80000022u
#define LC_MAIN 0x80000028u
#define LC_DYLD_CHAINED_FIXUPS 0x80000034u

struct command {
    uint32_t kind, size;
};

/* A part of the file. */
struct extent {
    uint32_t offset, size;
};

#define SECTION_TYPE 0xff
#define S_MOD_INIT_FUNC_POINTERS 0x09
#define S_THREAD_LOCAL_REGULAR 0x11
#define S_THREAD_LOCAL_ZEROFILL 0x12
#define S_THREAD_LOCAL_VARIABLES 0x13
#define S_INIT_FUNC_OFFSETS 0x16

struct section {
    char name[16], segment_name[16];
    uint64_t address, size;
    uint32_t offset, alignment, relocations_offset, relocation_count, flags, reserved[3];
};

/* The segment is writable only until its pointers are fixed up. */
#define SG_READ_ONLY 0x10

struct segment {
    struct command command;
    char name[16];
    uint64_t address, size, file_offset, file_size;
    uint32_t largest_protection, protection, section_count, flags;
    struct section sections[];
};

struct main_command {
    struct command command;
    uint64_t entry_offset, stack_size;
};

struct symbols_command {
    struct command command;
    uint32_t offset, count;
    struct extent names;
};

#define N_EXT 0x01
#define N_SECT 0x0e

struct symbol {
    uint32_t name;
    uint8_t type, section;
    uint16_t description;
    uint64_t address;
};

struct opcodes_command {
    struct command command;
    struct extent rebases, binds, weak_binds, lazy_binds, exports;
};

struct chains_command {
    struct command command;
    struct extent data;
};

/* An import names its library by a number from 1. These name none. */
#define BIND_SPECIAL_DYLIB_SELF 0
#define BIND_SPECIAL_DYLIB_WEAK_LOOKUP (-3)
