/* The older encoding of fixups: a small program that walks over the pointers. */

#include <string.h>

#include "loader.h"

enum rebase_opcode {
    REBASE_DONE,
    REBASE_SET_TYPE_IMM,
    REBASE_SET_SEGMENT_AND_OFFSET_ULEB,
    REBASE_ADD_ADDR_ULEB,
    REBASE_ADD_ADDR_IMM_SCALED,
    REBASE_DO_IMM_TIMES,
    REBASE_DO_ULEB_TIMES,
    REBASE_DO_ADD_ADDR_ULEB,
    REBASE_DO_ULEB_TIMES_SKIPPING_ULEB,
};

enum bind_opcode {
    BIND_DONE,
    BIND_SET_DYLIB_ORDINAL_IMM,
    BIND_SET_DYLIB_ORDINAL_ULEB,
    BIND_SET_DYLIB_SPECIAL_IMM,
    BIND_SET_SYMBOL_TRAILING_FLAGS_IMM,
    BIND_SET_TYPE_IMM,
    BIND_SET_ADDEND_SLEB,
    BIND_SET_SEGMENT_AND_OFFSET_ULEB,
    BIND_ADD_ADDR_ULEB,
    BIND_DO,
    BIND_DO_ADD_ADDR_ULEB,
    BIND_DO_ADD_ADDR_IMM_SCALED,
    BIND_DO_ULEB_TIMES_SKIPPING_ULEB,
};

enum { POINTER_SIZE = 8 };

struct machine {
    const struct image *image;
    const uint8_t *next, *end;
    unsigned segment;
    uint64_t offset;
    /* Null while it rebases. */
    const char *symbol;
    int library;
    uint64_t addend;
};

static struct machine start(const struct image *image, struct extent program) {
    const uint8_t *first = image->file + program.offset;
    return (struct machine){.image = image, .next = first, .end = first + program.size};
}

static uint64_t read_unsigned(struct machine *machine) {
    uint64_t value = 0;
    for (unsigned shift = 0;; shift += 7) {
        uint8_t byte = *machine->next++;
        value |= (uint64_t)(byte & 0x7f) << shift;
        if (byte < 0x80) return value;
    }
}

static uint64_t read_signed(struct machine *machine) {
    const uint8_t *first = machine->next;
    uint64_t value = read_unsigned(machine);
    unsigned bits = 7 * (machine->next - first);
    return bits < 64 && value >> (bits - 1) ? value - ((uint64_t)1 << bits) : value;
}

/* Fixes `count` pointers, and leaves `gap` bytes after each. */
static void fix(struct machine *machine, uint64_t count, uint64_t gap) {
    while (count--) {
        uint64_t *pointer = pointer_at(machine->image, machine->segment, machine->offset);
        if (machine->symbol)
            *pointer = resolve(machine->image, machine->library, machine->symbol) + machine->addend;
        else
            *pointer += machine->image->slide;
        machine->offset += POINTER_SIZE + gap;
    }
}

static void fix_with_count_and_gap(struct machine *machine) {
    uint64_t count = read_unsigned(machine);
    fix(machine, count, read_unsigned(machine));
}

static void rebase(const struct image *image, struct extent program) {
    for (struct machine machine = start(image, program); machine.next < machine.end;) {
        unsigned byte = *machine.next++, operand = byte & 0xf;
        switch (byte >> 4) {
        case REBASE_DONE: return;
        case REBASE_SET_TYPE_IMM: break;
        case REBASE_SET_SEGMENT_AND_OFFSET_ULEB:
            machine.segment = operand;
            machine.offset = read_unsigned(&machine);
            break;
        case REBASE_ADD_ADDR_ULEB: machine.offset += read_unsigned(&machine); break;
        case REBASE_ADD_ADDR_IMM_SCALED: machine.offset += operand * POINTER_SIZE; break;
        case REBASE_DO_IMM_TIMES: fix(&machine, operand, 0); break;
        case REBASE_DO_ULEB_TIMES: fix(&machine, read_unsigned(&machine), 0); break;
        case REBASE_DO_ADD_ADDR_ULEB: fix(&machine, 1, read_unsigned(&machine)); break;
        case REBASE_DO_ULEB_TIMES_SKIPPING_ULEB: fix_with_count_and_gap(&machine); break;
        default: fail("unknown rebase opcode %#x", byte);
        }
    }
}

static void bind(const struct image *image, struct extent program) {
    struct machine machine = start(image, program);
    /* The program for weak symbols names no library. */
    machine.library = BIND_SPECIAL_DYLIB_WEAK_LOOKUP;
    while (machine.next < machine.end) {
        unsigned byte = *machine.next++, operand = byte & 0xf;
        switch (byte >> 4) {
        case BIND_DONE: break; /* One follows each lazy pointer. */
        case BIND_SET_DYLIB_ORDINAL_IMM: machine.library = operand; break;
        case BIND_SET_DYLIB_ORDINAL_ULEB: machine.library = read_unsigned(&machine); break;
        case BIND_SET_DYLIB_SPECIAL_IMM: machine.library = operand ? (int)operand - 16 : 0; break;
        case BIND_SET_SYMBOL_TRAILING_FLAGS_IMM:
            machine.symbol = (const char *)machine.next;
            machine.next += strlen(machine.symbol) + 1;
            break;
        case BIND_SET_TYPE_IMM: break;
        case BIND_SET_ADDEND_SLEB: machine.addend = read_signed(&machine); break;
        case BIND_SET_SEGMENT_AND_OFFSET_ULEB:
            machine.segment = operand;
            machine.offset = read_unsigned(&machine);
            break;
        case BIND_ADD_ADDR_ULEB: machine.offset += read_unsigned(&machine); break;
        case BIND_DO: fix(&machine, 1, 0); break;
        case BIND_DO_ADD_ADDR_ULEB: fix(&machine, 1, read_unsigned(&machine)); break;
        case BIND_DO_ADD_ADDR_IMM_SCALED: fix(&machine, 1, operand * POINTER_SIZE); break;
        case BIND_DO_ULEB_TIMES_SKIPPING_ULEB: fix_with_count_and_gap(&machine); break;
        default: fail("unknown bind opcode %#x", byte);
        }
    }
}

void apply_opcodes(const struct image *image, const struct opcodes_command *command) {
    rebase(image, command->rebases);
    bind(image, command->binds);
    bind(image, command->lazy_binds);
    bind(image, command->weak_binds);
}
