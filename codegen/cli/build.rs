//! Has cargo notice new files among the embedded skills.

fn main() {
    // In a checkout without symlinks, `skills` is a file that holds the link's target.
    let folder = if std::path::Path::new("skills").is_dir() { "skills" } else { "../../skills" };
    println!("cargo::rerun-if-changed={folder}");
}
