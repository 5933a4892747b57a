struct Cpu;

#[linkage::linkage]
impl Cpu {
    #[linkage::linkage(used)]
    #[unsafe(naked)]
    extern "C" fn halt() {
        core::arch::naked_asm!("")
    }
}

fn main() {}
