linkage::vector_table! {
    #[section = ".vector_table.exceptions"]
    pub unsafe mod exceptions { #[cfg(unix)] NMI }
}

fn main() {}
