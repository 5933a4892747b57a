# The address of `_start`, or 0 in a module that has none. After a change, run:
#
#   llvm-mc -triple=wasm32-wasi -filetype=obj start.s -o start.o
#   llvm-ar rcsD liblinkage_start.a start.o

    .functype _start () -> ()
    .weak _start

    .section .rodata.linkage_start,"",@
    .globl linkage_start
    .hidden linkage_start
    .p2align 2
linkage_start:
    .int32 _start
    .size linkage_start, 4
