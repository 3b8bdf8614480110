//! Has cargo notice new files among the embedded skills.

fn main() {
    println!("cargo::rerun-if-changed=skills");
}
