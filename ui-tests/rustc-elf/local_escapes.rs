linkage::vector_table! {
    #[section = ".vector_table.exceptions"]
    pub unsafe mod exceptions { NMI, SYS_TICK }
}

fn keep(_count: &'static mut u32) {}

#[linkage::handler(exceptions::SYS_TICK)]
fn tick(#[local(0)] count: &mut u32) {
    keep(count);
}

fn main() {}
