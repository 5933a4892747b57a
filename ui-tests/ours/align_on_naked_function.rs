#[linkage::linkage(align = 64)]
#[unsafe(naked)]
extern "C" fn trap() {
    core::arch::naked_asm!("")
}

fn main() {}
