linkage::vector_table! {
    #[section = ".vector_table.exceptions"]
    pub unsafe mod exceptions { NMI, SYS_TICK }
}

#[linkage::handler(exceptions::SYS_TICK)]
fn tick(#[local(0)] _count: &'static mut u32) {}

fn main() {}
