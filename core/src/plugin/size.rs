//! Sizes in bytes, as configs write them.

use bytesize::ByteSize;

/// The bytes that `text` names. `1G` is `1GiB`, as it is to Slurm and Docker, and `1GB` is 10⁹.
#[doc(hidden)]
pub fn parse_size(text: &str) -> Option<u64> {
    let text = text.trim().to_lowercase();
    let binary = if text.ends_with(['k', 'm', 'g', 't', 'p', 'e']) { "ib" } else { "" };
    (text + binary).parse::<ByteSize>().ok().map(|size| size.0)
}
